/* Mutexes, spin locks, read-write locks and one-time initialisation. */
#include "internal/lock.h"
#include "internal/thread.h"
#include <errno.h>
#include <limits.h>
#include <pthread.h>

/* Added to a mutex's type. */
enum { TYPE_MASK = 3, IS_SHARED = 4 };

static int wait_flags_of(const pthread_mutex_t *mutex) {
  return mutex->__type & IS_SHARED ? WAIT_SHARED : 0;
}

int pthread_mutexattr_init(pthread_mutexattr_t *attributes) {
  *attributes = (pthread_mutexattr_t){0};
  return 0;
}

int pthread_mutexattr_destroy(pthread_mutexattr_t *attributes) {
  return 0;
}

int pthread_mutexattr_gettype(const pthread_mutexattr_t *attributes, int *type) {
  *type = attributes->__type;
  return 0;
}

int pthread_mutexattr_settype(pthread_mutexattr_t *attributes, int type) {
  if ((unsigned)type > PTHREAD_MUTEX_ERRORCHECK) return EINVAL;
  attributes->__type = type;
  return 0;
}

int pthread_mutexattr_getpshared(const pthread_mutexattr_t *attributes, int *shared) {
  *shared = attributes->__shared;
  return 0;
}

int pthread_mutexattr_setpshared(pthread_mutexattr_t *attributes, int shared) {
  attributes->__shared = shared;
  return 0;
}

int pthread_mutex_init(pthread_mutex_t *mutex, const pthread_mutexattr_t *attributes) {
  *mutex = (pthread_mutex_t){
      .__type = attributes ? attributes->__type | (attributes->__shared ? IS_SHARED : 0) : 0};
  return 0;
}

int pthread_mutex_destroy(pthread_mutex_t *mutex) {
  return mutex->__state ? EBUSY : 0;
}

/* Nothing else can touch the mutex, so plain stores will do. */
static inline bool is_uncontested(const pthread_mutex_t *mutex) {
  return !__process.is_threaded && !(mutex->__type & IS_SHARED);
}

static inline bool take_if_free(pthread_mutex_t *mutex) {
  if (!is_uncontested(mutex)) return compare_and_swap(&mutex->__state, 0, 1);
  return mutex->__state == 0 && (mutex->__state = 1);
}

static inline bool is_owned_by_caller(const pthread_mutex_t *mutex) {
  return mutex->__owner == thread_self()->id;
}

int pthread_mutex_trylock(pthread_mutex_t *mutex) {
  int type = mutex->__type & TYPE_MASK;
  if (type == PTHREAD_MUTEX_RECURSIVE && is_owned_by_caller(mutex)) {
    if (mutex->__depth == UINT_MAX) return EAGAIN;
    mutex->__depth++;
    return 0;
  }
  if (!take_if_free(mutex)) return EBUSY;
  if (type != PTHREAD_MUTEX_NORMAL) mutex->__owner = thread_self()->id;
  return 0;
}

int pthread_mutex_clocklock(pthread_mutex_t *mutex, clockid_t clock,
                            const struct timespec *deadline) {
  int error = pthread_mutex_trylock(mutex);
  if (error != EBUSY) return error;
  if ((mutex->__type & TYPE_MASK) == PTHREAD_MUTEX_ERRORCHECK && is_owned_by_caller(mutex))
    return EDEADLK;
  error = __lock_contended(&mutex->__state, deadline, wait_flags_of(mutex) | wait_flags_for(clock));
  if (!error) mutex->__owner = thread_self()->id;
  return error;
}

int pthread_mutex_timedlock(pthread_mutex_t *mutex, const struct timespec *deadline) {
  return pthread_mutex_clocklock(mutex, CLOCK_REALTIME, deadline);
}

int pthread_mutex_lock(pthread_mutex_t *mutex) {
  if (LIKELY(mutex->__type == PTHREAD_MUTEX_NORMAL && take_if_free(mutex))) return 0;
  return pthread_mutex_timedlock(mutex, NULL);
}

int pthread_mutex_unlock(pthread_mutex_t *mutex) {
  if (mutex->__type & TYPE_MASK) {
    if (!is_owned_by_caller(mutex)) return EPERM;
    if (mutex->__depth > 0) {
      mutex->__depth--;
      return 0;
    }
    mutex->__owner = 0;
  }
  /* Once released, the mutex may be destroyed at any moment. */
  int flags = wait_flags_of(mutex);
  if (is_uncontested(mutex))
    mutex->__state = 0;
  else if (ATOMIC_SWAP(&mutex->__state, 0) == 2)
    __futex_wake(&mutex->__state, 1, flags);
  return 0;
}

int pthread_spin_init(pthread_spinlock_t *lock, int shared) {
  return *lock = 0;
}

int pthread_spin_destroy(pthread_spinlock_t *lock) {
  return 0;
}

int pthread_spin_trylock(pthread_spinlock_t *lock) {
  return ATOMIC_SWAP(lock, 1) ? EBUSY : 0;
}

int pthread_spin_lock(pthread_spinlock_t *lock) {
  while (*lock || pthread_spin_trylock(lock)) cpu_relax();
  return 0;
}

int pthread_spin_unlock(pthread_spinlock_t *lock) {
  __atomic_store_n(lock, 0, __ATOMIC_RELEASE);
  return 0;
}

/* A read-write lock's state is the number of readers, and these bits. Readers never wait for a
 * waiting writer, so taking a read lock twice is safe. */
enum { HAS_WRITER = 1 << 29, HAS_SLEEPERS = 1 << 30 };

int pthread_rwlockattr_init(pthread_rwlockattr_t *attributes) {
  return attributes->__shared = 0;
}

int pthread_rwlockattr_destroy(pthread_rwlockattr_t *attributes) {
  return 0;
}

int pthread_rwlockattr_setpshared(pthread_rwlockattr_t *attributes, int shared) {
  attributes->__shared = shared;
  return 0;
}

int pthread_rwlock_init(pthread_rwlock_t *lock, const pthread_rwlockattr_t *attributes) {
  *lock = (pthread_rwlock_t){.__shared = attributes && attributes->__shared ? WAIT_SHARED : 0};
  return 0;
}

int pthread_rwlock_destroy(pthread_rwlock_t *lock) {
  return 0;
}

static int acquire(pthread_rwlock_t *lock, bool is_writer, bool may_wait,
                   const struct timespec *deadline) {
  for (;;) {
    int state = ATOMIC_LOAD(&lock->__state);
    if (!(state & (is_writer ? ~HAS_SLEEPERS : HAS_WRITER))) {
      if (!compare_and_swap(&lock->__state, state, state + (is_writer ? HAS_WRITER : 1))) continue;
      if (is_writer) lock->__writer = thread_self()->id;
      return 0;
    }
    if (!may_wait) return EBUSY;
    if (lock->__writer == thread_self()->id) return EDEADLK;
    if (!compare_and_swap(&lock->__state, state, state | HAS_SLEEPERS)) continue;
    int error = __futex_wait(&lock->__state, state | HAS_SLEEPERS, deadline, lock->__shared);
    if (error && error != EINTR) return error;
  }
}

int pthread_rwlock_rdlock(pthread_rwlock_t *lock) {
  return acquire(lock, false, true, NULL);
}

int pthread_rwlock_tryrdlock(pthread_rwlock_t *lock) {
  return acquire(lock, false, false, NULL);
}

int pthread_rwlock_timedrdlock(pthread_rwlock_t *lock, const struct timespec *deadline) {
  return acquire(lock, false, true, deadline);
}

int pthread_rwlock_wrlock(pthread_rwlock_t *lock) {
  return acquire(lock, true, true, NULL);
}

int pthread_rwlock_trywrlock(pthread_rwlock_t *lock) {
  return acquire(lock, true, false, NULL);
}

int pthread_rwlock_timedwrlock(pthread_rwlock_t *lock, const struct timespec *deadline) {
  return acquire(lock, true, true, deadline);
}

int pthread_rwlock_unlock(pthread_rwlock_t *lock) {
  int flags = lock->__shared, state, next;
  lock->__writer = 0;
  do {
    state = ATOMIC_LOAD(&lock->__state);
    next = state & HAS_WRITER || (state & ~HAS_SLEEPERS) <= 1 ? 0 : state - 1;
  } while (!compare_and_swap(&lock->__state, state, next));
  if (next == 0 && state & HAS_SLEEPERS) __futex_wake(&lock->__state, INT_MAX, flags);
  return 0;
}

enum { ONCE_NOT_RUN, ONCE_RUNNING, ONCE_AWAITED, ONCE_DONE };

static void settle_once(pthread_once_t *once, int state) {
  if (ATOMIC_SWAP(once, state) == ONCE_AWAITED) __futex_wake(once, INT_MAX, 0);
}

static void abandon_once(void *once) {
  settle_once(once, ONCE_NOT_RUN);
}

int pthread_once(pthread_once_t *once, void (*routine)(void)) {
  while (ATOMIC_LOAD(once) != ONCE_DONE) {
    if (compare_and_swap(once, ONCE_NOT_RUN, ONCE_RUNNING)) {
      pthread_cleanup_push(abandon_once, once);
      routine();
      pthread_cleanup_pop(false);
      settle_once(once, ONCE_DONE);
      break;
    }
    compare_and_swap(once, ONCE_RUNNING, ONCE_AWAITED);
    __futex_wait(once, ONCE_AWAITED, NULL, 0);
  }
  return 0;
}
