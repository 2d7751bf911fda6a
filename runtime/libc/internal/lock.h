/* Futexes, and the library's own lock: an int that is 0 when free, 1 when held, and 2 when held
 * with sleepers. */
#pragma once

#include "internal/libc.h"
#include <time.h>

#define ATOMIC_LOAD(place) __atomic_load_n(place, __ATOMIC_SEQ_CST)
#define ATOMIC_STORE(place, value) __atomic_store_n(place, value, __ATOMIC_SEQ_CST)
#define ATOMIC_SWAP(place, value) __atomic_exchange_n(place, value, __ATOMIC_SEQ_CST)
/* Yields the value before the addition. */
#define ATOMIC_ADD(place, amount) __atomic_fetch_add(place, amount, __ATOMIC_SEQ_CST)

static inline bool compare_and_swap(int *place, int expected, int desired) {
  return __atomic_compare_exchange_n(place, &expected, desired, false, __ATOMIC_SEQ_CST,
                                     __ATOMIC_SEQ_CST);
}

enum { WAIT_SHARED = 1, WAIT_MONOTONIC = 2 };

static inline int wait_flags_for(clockid_t clock) {
  return clock == CLOCK_MONOTONIC ? WAIT_MONOTONIC : 0;
}

/* Sleeps while *word is `expected`, until the optional deadline. Returns 0, ETIMEDOUT, EINTR or
 * EINVAL. */
HIDDEN int __futex_wait(int *word, int expected, const struct timespec *deadline, int flags);
/* The same, as a point where the thread can be cancelled. */
HIDDEN int __futex_wait_cancellable(int *word, int expected, const struct timespec *deadline,
                                    int flags);
HIDDEN void __futex_wake(int *word, int count, int flags);

/* Returns 0 once it holds the lock, or ETIMEDOUT or EINVAL. */
HIDDEN int __lock_contended(int *lock, const struct timespec *deadline, int flags);
/* These cost no atomic instruction in a program without threads. */
HIDDEN void __lock(int *lock);
HIDDEN void __unlock(int *lock);

static inline void release_held_lock(int **lock) {
  __unlock(*lock);
}

/* Holds a lock to the end of the enclosing block. */
#define HOLD_LOCK(lock)                                                \
  int *held_lock __attribute__((cleanup(release_held_lock))) = (lock); \
  __lock(held_lock)
