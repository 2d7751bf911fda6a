/* Condition variables and barriers. A waiter sleeps on a sequence number that every signal changes,
 * so one sent between releasing the mutex and sleeping is not lost. */
#include "internal/lock.h"
#include <errno.h>
#include <limits.h>
#include <pthread.h>

int pthread_condattr_init(pthread_condattr_t *attributes) {
  *attributes = (pthread_condattr_t){0};
  return 0;
}

int pthread_condattr_destroy(pthread_condattr_t *attributes) {
  return 0;
}

int pthread_condattr_getclock(const pthread_condattr_t *attributes, clockid_t *clock) {
  *clock = attributes->__clock;
  return 0;
}

int pthread_condattr_setclock(pthread_condattr_t *attributes, clockid_t clock) {
  if (clock != CLOCK_REALTIME && clock != CLOCK_MONOTONIC) return EINVAL;
  attributes->__clock = clock;
  return 0;
}

int pthread_condattr_setpshared(pthread_condattr_t *attributes, int shared) {
  attributes->__shared = shared ? WAIT_SHARED : 0;
  return 0;
}

int pthread_cond_init(pthread_cond_t *condition, const pthread_condattr_t *attributes) {
  *condition = (pthread_cond_t){.__clock = attributes ? attributes->__clock : CLOCK_REALTIME,
                                .__shared = attributes ? attributes->__shared : 0};
  return 0;
}

/* Threads that a broadcast has woken may still be on their way out. */
int pthread_cond_destroy(pthread_cond_t *condition) {
  while (ATOMIC_LOAD(&condition->__waiters) > 0) sched_yield();
  return 0;
}

static int wake(pthread_cond_t *condition, int count) {
  if (ATOMIC_LOAD(&condition->__waiters) == 0) return 0;
  int flags = condition->__shared;
  ATOMIC_ADD(&condition->__sequence, 1);
  __futex_wake(&condition->__sequence, count, flags);
  return 0;
}

int pthread_cond_signal(pthread_cond_t *condition) {
  return wake(condition, 1);
}

int pthread_cond_broadcast(pthread_cond_t *condition) {
  return wake(condition, INT_MAX);
}

struct waiter {
  pthread_cond_t *condition;
  pthread_mutex_t *mutex;
};

static void stop_waiting(const struct waiter *waiter) {
  ATOMIC_ADD(&waiter->condition->__waiters, -1);
  pthread_mutex_lock(waiter->mutex);
}

/* Passes on the signal that the cancelled thread may have taken. */
static void cancel_waiting(void *waiter) {
  pthread_cond_signal(((struct waiter *)waiter)->condition);
  stop_waiting(waiter);
}

int pthread_cond_clockwait(pthread_cond_t *condition, pthread_mutex_t *mutex, clockid_t clock,
                           const struct timespec *deadline) {
  struct waiter waiter = {condition, mutex};
  int sequence = ATOMIC_LOAD(&condition->__sequence);
  ATOMIC_ADD(&condition->__waiters, 1);
  int error = pthread_mutex_unlock(mutex);
  if (error) {
    ATOMIC_ADD(&condition->__waiters, -1);
    return error;
  }
  pthread_cleanup_push(cancel_waiting, &waiter);
  do
    error = __futex_wait_cancellable(&condition->__sequence, sequence, deadline,
                                     condition->__shared | wait_flags_for(clock));
  while (error == EINTR);
  pthread_cleanup_pop(false);
  stop_waiting(&waiter);
  return error;
}

int pthread_cond_timedwait(pthread_cond_t *condition, pthread_mutex_t *mutex,
                           const struct timespec *deadline) {
  return pthread_cond_clockwait(condition, mutex, condition->__clock, deadline);
}

int pthread_cond_wait(pthread_cond_t *condition, pthread_mutex_t *mutex) {
  return pthread_cond_timedwait(condition, mutex, NULL);
}

int pthread_barrierattr_init(pthread_barrierattr_t *attributes) {
  return attributes->__shared = 0;
}

int pthread_barrierattr_destroy(pthread_barrierattr_t *attributes) {
  return 0;
}

int pthread_barrierattr_setpshared(pthread_barrierattr_t *attributes, int shared) {
  attributes->__shared = shared;
  return 0;
}

int pthread_barrier_init(pthread_barrier_t *barrier, const pthread_barrierattr_t *attributes,
                         unsigned count) {
  if (count == 0) return EINVAL;
  bool is_shared = attributes && attributes->__shared;
  *barrier =
      (pthread_barrier_t){.__count = count, .__released.__shared = is_shared ? WAIT_SHARED : 0};
  return pthread_mutex_init(&barrier->__mutex, &(pthread_mutexattr_t){.__shared = is_shared});
}

int pthread_barrier_destroy(pthread_barrier_t *barrier) {
  while (ATOMIC_LOAD(&barrier->__inside) > 0) sched_yield();
  return 0;
}

int pthread_barrier_wait(pthread_barrier_t *barrier) {
  int cancel_state;
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
  ATOMIC_ADD(&barrier->__inside, 1);
  pthread_mutex_lock(&barrier->__mutex);
  unsigned round = barrier->__round;
  bool is_last = ++barrier->__arrived == barrier->__count;
  if (is_last) {
    barrier->__arrived = 0;
    barrier->__round++;
    pthread_cond_broadcast(&barrier->__released);
  }
  while (barrier->__round == round) pthread_cond_wait(&barrier->__released, &barrier->__mutex);
  pthread_mutex_unlock(&barrier->__mutex);
  ATOMIC_ADD(&barrier->__inside, -1);
  pthread_setcancelstate(cancel_state, NULL);
  return is_last ? PTHREAD_BARRIER_SERIAL_THREAD : 0;
}
