/* Calls that may block, which are where a thread can be cancelled. While `is_blocking` is set, the
 * cancellation signal ends the thread instead of returning. */
#include "internal/lock.h"
#include "internal/syscall.h"
#include "internal/thread.h"
#include <pthread.h>

void pthread_testcancel(void) {
  struct thread *self = thread_self();
  if (self->is_cancelled && !self->cancel_is_disabled) __process.end_cancelled_thread();
}

#ifdef __linux__
long __blocking_syscall(long number, long a, long b, long c, long d, long e, long f) {
  struct thread *self = thread_self();
  bool was_blocking = self->is_blocking;
  self->is_blocking = true;
  pthread_testcancel();
  long result = cpu_syscall(number, a, b, c, d, e, f);
  self->is_blocking = was_blocking;
  return result;
}
#endif

int __futex_wait_cancellable(int *word, int expected, const struct timespec *deadline, int flags) {
  struct thread *self = thread_self();
  self->is_blocking = true;
  pthread_testcancel();
  int error = __futex_wait(word, expected, deadline, flags);
  self->is_blocking = false;
  return error;
}

void __cleanup_push(struct __cleanup *cleanup, void (*routine)(void *), void *argument) {
  *cleanup = (struct __cleanup){routine, argument, thread_self()->cleanups};
  thread_self()->cleanups = cleanup;
}

void __cleanup_pop(struct __cleanup *cleanup, int execute) {
  thread_self()->cleanups = cleanup->__next;
  if (execute) cleanup->__routine(cleanup->__argument);
}
