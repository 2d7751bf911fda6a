/* Signals that the program sends to itself, which are the only ones there are. */
#include "internal/syscall.h"
#include <signal.h>
#include <string.h>

#define UNBLOCKABLE (SIGNAL_BIT(SIGKILL) | SIGNAL_BIT(SIGSTOP))
#define HARMLESS \
  (SIGNAL_BIT(SIGCHLD) | SIGNAL_BIT(SIGCONT) | SIGNAL_BIT(SIGURG) | SIGNAL_BIT(SIGWINCH))

/* What a shell reports for a process that a signal has ended, less the signal's number. */
enum { SIGNALLED_STATUS = 128 };

static struct kernel_sigaction actions[_NSIG];
static uint64_t blocked, pending;

static void deliver(int number) {
  struct kernel_sigaction action = actions[number];
  if (action.handler == SIG_IGN) return;
  if (action.handler == SIG_DFL) {
    /* A trap makes the host show the stack. */
    if (number == SIGABRT) __builtin_trap();
    if (!(SIGNAL_BIT(number) & HARMLESS)) __system_exit_group(SIGNALLED_STATUS + number);
    return;
  }
  if (action.flags & SA_RESETHAND) actions[number].handler = SIG_DFL;
  /* Nothing is blocked on the handler's account, since longjmp could not undo that. */
  if (action.flags & SA_SIGINFO) {
    siginfo_t information = {.si_signo = number, .si_code = SI_TKILL};
    ((void (*)(int, siginfo_t *, void *))action.handler)(number, &information, NULL);
  } else {
    action.handler(number);
  }
}

static long deliver_pending(void) {
  while (pending & ~blocked) {
    int number = __builtin_ctzll(pending & ~blocked) + 1;
    pending &= ~SIGNAL_BIT(number);
    deliver(number);
  }
  return 0;
}

long __system_rt_sigaction(int number, const struct kernel_sigaction *action,
                           struct kernel_sigaction *previous, size_t size) {
  if (action && SIGNAL_BIT(number) & UNBLOCKABLE) return -EINVAL;
  if (previous) *previous = actions[number];
  if (action) actions[number] = *action;
  return 0;
}

long __system_rt_sigprocmask(int how, const void *set, void *previous, size_t size) {
  uint64_t bits = 0;
  if (set && how != SIG_BLOCK && how != SIG_UNBLOCK && how != SIG_SETMASK) return -EINVAL;
  if (set) __builtin_memcpy(&bits, set, sizeof bits);
  if (previous) __builtin_memcpy(previous, &blocked, sizeof blocked);
  if (set)
    blocked = how == SIG_BLOCK ? blocked | bits : how == SIG_UNBLOCK ? blocked & ~bits : bits;
  blocked &= ~UNBLOCKABLE;
  return deliver_pending();
}

long __system_rt_sigpending(void *set, size_t size) {
  __builtin_memcpy(set, &pending, sizeof pending);
  return 0;
}

long __system_kill(pid_t process, int number) {
  if (number < 0 || number >= _NSIG) return -EINVAL;
  if (process != WASI_PROCESS_ID && process != 0) return -ESRCH;
  if (number > 0) pending |= SIGNAL_BIT(number);
  return deliver_pending();
}

ALIAS(__system_tkill, __system_kill);
