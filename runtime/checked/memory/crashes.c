/* Reports the crashes that no check foresaw, such as those of a wild pointer or of unchecked code.
 */
#include "objects.h"
#include <signal.h>

#ifdef __wasi__
void __catch_crashes(void) {}
#else
enum { RESTORER_FLAG = 0x04000000, SIGNAL_STACK_SIZE = 64 << 10 };

static void report_crash(int number, siginfo_t *information) {
  /* The default action is back, for a signal that was only sent. */
  if (information->si_code <= 0) KERNEL(tkill, KERNEL(gettid), number);
  void *address = information->si_addr;
  if (call_depth() >= DEEPEST_CALL && !is_near(address, 0)) REPORT(NULL, "stack overflow");
  if (information->si_code == SI_KERNEL) REPORT(NULL, "invalid access: through a wild pointer");
  __report_begin("%s: at %p", is_near(address, 0) ? "null pointer" : "invalid access", address);
  __report_stack(NULL);
  __report_object(address);
  __report_end();
}

void __catch_crashes(void) {
  stack_t stack = {.ss_sp = __arena_allocate(SIGNAL_STACK_SIZE), .ss_size = SIGNAL_STACK_SIZE};
  KERNEL(sigaltstack, &stack, 0);
  struct kernel_sigaction action = {
      .handler = (void (*)(int))report_crash,
      .flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER | (unsigned)SA_RESETHAND,
  };
#ifdef CPU_SIGACTION_RESTORER
  /* The kernel asks for one, though the handler never returns. */
  action.flags |= RESTORER_FLAG;
  action.restorer = __report_end;
#endif
  KERNEL(rt_sigaction, SIGSEGV, &action, 0, KERNEL_SIGSET_SIZE);
  KERNEL(rt_sigaction, SIGBUS, &action, 0, KERNEL_SIGSET_SIZE);
}
#endif
