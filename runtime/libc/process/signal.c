/* Signals and signal sets. */
#include "internal/syscall.h"
#include "internal/thread.h"
#include <signal.h>
#include <string.h>
#include <sys/signalfd.h>
#include <unistd.h>

#define RESERVED_SIGNALS (SIGNAL_BIT(SIGNAL_CANCEL) | SIGNAL_BIT(SIGNAL_SET_IDS))

enum { RESTORER_FLAG = 0x04000000 };

/* The kernel knows 64 signals, which are the start of a sigset_t. */
static uint64_t bits_of(const sigset_t *set) {
  uint64_t bits;
  __builtin_memcpy(&bits, set, sizeof bits);
  return bits;
}

static int store_bits(sigset_t *set, uint64_t bits) {
  __builtin_memcpy(set, &bits, sizeof bits);
  return 0;
}

static bool is_valid(int number) {
  return number > 0 && number < _NSIG;
}

static bool is_available(int number) {
  return is_valid(number) && !(SIGNAL_BIT(number) & RESERVED_SIGNALS);
}

int sigemptyset(sigset_t *set) {
  *set = (sigset_t){0};
  return 0;
}

int sigfillset(sigset_t *set) {
  sigemptyset(set);
  return store_bits(set, ~RESERVED_SIGNALS);
}

int sigaddset(sigset_t *set, int number) {
  return is_available(number) ? store_bits(set, bits_of(set) | SIGNAL_BIT(number)) : FAIL(EINVAL);
}

int sigdelset(sigset_t *set, int number) {
  return is_available(number) ? store_bits(set, bits_of(set) & ~SIGNAL_BIT(number)) : FAIL(EINVAL);
}

int sigismember(const sigset_t *set, int number) {
  return is_valid(number) ? (bits_of(set) & SIGNAL_BIT(number)) != 0 : FAIL(EINVAL);
}

int sigisemptyset(const sigset_t *set) {
  return bits_of(set) == 0;
}

int __set_signal_action(int number, const struct sigaction *action, struct sigaction *previous) {
  struct kernel_sigaction wanted = {0}, replaced;
  if (action)
    wanted = (struct kernel_sigaction){.handler = action->sa_handler,
                                       .flags = (unsigned)action->sa_flags,
                                       .mask = bits_of(&action->sa_mask)};
#ifdef CPU_SIGACTION_RESTORER
  wanted.flags |= RESTORER_FLAG;
  wanted.restorer = CPU_SIGACTION_RESTORER;
#endif
  if (SYSCALL(rt_sigaction, number, action ? &wanted : NULL, &replaced, KERNEL_SIGSET_SIZE))
    return -1;
  if (!previous) return 0;
  *previous = (struct sigaction){.sa_handler = replaced.handler,
                                 .sa_flags = replaced.flags & ~RESTORER_FLAG};
  return store_bits(&previous->sa_mask, replaced.mask);
}

int sigaction(int number, const struct sigaction *action, struct sigaction *previous) {
  return is_available(number) ? __set_signal_action(number, action, previous) : FAIL(EINVAL);
}

__sighandler_t signal(int number, __sighandler_t handler) {
  struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART};
  return sigaction(number, &action, &action) ? SIG_ERR : action.sa_handler;
}

int siginterrupt(int number, int interrupts) {
  struct sigaction action;
  if (sigaction(number, NULL, &action)) return -1;
  action.sa_flags = interrupts ? action.sa_flags & ~SA_RESTART : action.sa_flags | SA_RESTART;
  return sigaction(number, &action, NULL);
}

int pthread_sigmask(int how, const sigset_t *set, sigset_t *previous) {
  uint64_t bits = set ? bits_of(set) & ~RESERVED_SIGNALS : 0;
  return -KERNEL(rt_sigprocmask, how, set ? &bits : NULL, previous, KERNEL_SIGSET_SIZE);
}

int sigprocmask(int how, const sigset_t *set, sigset_t *previous) {
  return __syscall_result(-pthread_sigmask(how, set, previous));
}

uint64_t __block_all_signals(void) {
  uint64_t all = UINT64_MAX, previous;
  KERNEL(rt_sigprocmask, SIG_SETMASK, &all, &previous, KERNEL_SIGSET_SIZE);
  return previous;
}

void __restore_signals(uint64_t mask) {
  KERNEL(rt_sigprocmask, SIG_SETMASK, &mask, 0, KERNEL_SIGSET_SIZE);
}

int raise(int number) {
  return SYSCALL(tkill, KERNEL(gettid), number);
}

int kill(pid_t process, int number) {
  return SYSCALL(kill, process, number);
}

int killpg(pid_t group, int number) {
  return group < 0 ? FAIL(EINVAL) : kill(-group, number);
}

int sigqueue(pid_t process, int number, union sigval value) {
  siginfo_t information = {.si_signo = number, .si_code = SI_QUEUE};
  information.si_pid = getpid();
  information.si_uid = getuid();
  information.si_value = value;
  return SYSCALL(rt_sigqueueinfo, process, number, &information);
}

int sigpending(sigset_t *set) {
  return SYSCALL(rt_sigpending, set, KERNEL_SIGSET_SIZE);
}

int sigsuspend(const sigset_t *mask) {
  return BLOCKING_SYSCALL(rt_sigsuspend, mask, KERNEL_SIGSET_SIZE);
}

int sigtimedwait(const sigset_t *set, siginfo_t *information, const struct timespec *timeout) {
  return BLOCKING_SYSCALL(rt_sigtimedwait, set, information, timeout, KERNEL_SIGSET_SIZE);
}

int sigwaitinfo(const sigset_t *set, siginfo_t *information) {
  return sigtimedwait(set, information, NULL);
}

int sigwait(const sigset_t *set, int *number) {
  int result = TEMP_FAILURE_RETRY(sigwaitinfo(set, NULL));
  if (result < 0) return errno;
  *number = result;
  return 0;
}

int sigaltstack(const stack_t *stack, stack_t *previous) {
  return SYSCALL(sigaltstack, stack, previous);
}

int signalfd(int descriptor, const sigset_t *set, int flags) {
  return SYSCALL(signalfd4, descriptor, set, KERNEL_SIGSET_SIZE, flags);
}

int pause(void) {
  return BLOCKING_SYSCALL(ppoll, NULL, 0, NULL, NULL, KERNEL_SIGSET_SIZE);
}
