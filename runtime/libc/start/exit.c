/* The ways in which a program ends. */
#include "internal/lock.h"
#include "internal/syscall.h"
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

void _Exit(int status) {
  for (;;) KERNEL(exit_group, status);
}

ALIAS(_exit, _Exit);

void exit(int status) {
  if (__process.run_exit_handlers) __process.run_exit_handlers(status);
  if (__process.run_destructors) __process.run_destructors();
  /* Destructors may have registered more handlers. */
  if (__process.run_exit_handlers) __process.run_exit_handlers(status);
  if (__process.flush_streams) __process.flush_streams();
  _Exit(status);
}

/* If the program's handler returns, the signal is sent again with its default action. */
void abort(void) {
  uint64_t abort_signal = SIGNAL_BIT(SIGABRT);
  for (int attempt = 0; attempt < 2; attempt++) {
    KERNEL(rt_sigprocmask, SIG_UNBLOCK, &abort_signal, 0, KERNEL_SIGSET_SIZE);
    KERNEL(tkill, KERNEL(gettid), SIGABRT);
    KERNEL(rt_sigaction, SIGABRT, &(struct kernel_sigaction){0}, 0, KERNEL_SIGSET_SIZE);
  }
  _Exit(127);
}
