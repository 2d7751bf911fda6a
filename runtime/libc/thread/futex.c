/* Sleeping and waking on a word of memory, and the library's own lock. */
#include "internal/lock.h"
#include "internal/syscall.h"

enum { FUTEX_WAKE = 1, FUTEX_WAIT_BITSET = 9, FUTEX_PRIVATE = 128, FUTEX_CLOCK_REALTIME = 256 };

/* How often to look at a held lock before sleeping: most are held very briefly. */
#define SPIN_COUNT 40

int __futex_wait(int *word, int expected, const struct timespec *deadline, int flags) {
  if (deadline && deadline->tv_sec < 0) return ETIMEDOUT;
  int operation = FUTEX_WAIT_BITSET;
  if (!(flags & WAIT_SHARED)) operation |= FUTEX_PRIVATE;
  if (!(flags & WAIT_MONOTONIC)) operation |= FUTEX_CLOCK_REALTIME;
  int error = -KERNEL(futex, word, operation, expected, deadline, 0, -1);
  return error == EAGAIN ? 0 : error;
}

void __futex_wake(int *word, int count, int flags) {
  KERNEL(futex, word, flags & WAIT_SHARED ? FUTEX_WAKE : FUTEX_WAKE | FUTEX_PRIVATE, count, NULL,
         NULL, 0);
}

int __lock_contended(int *lock, const struct timespec *deadline, int flags) {
  for (int spin = 0; spin < SPIN_COUNT; spin++) {
    int state = ATOMIC_LOAD(lock);
    if (state == 2) break;
    if (state == 0 && compare_and_swap(lock, 0, 1)) return 0;
    cpu_relax();
  }
  while (ATOMIC_SWAP(lock, 2) != 0) {
    int error = __futex_wait(lock, 2, deadline, flags);
    if (error && error != EINTR) return error;
  }
  return 0;
}

void __lock(int *lock) {
  if (IS_THREADED && !compare_and_swap(lock, 0, 1)) __lock_contended(lock, NULL, 0);
}

void __unlock(int *lock) {
  if (*lock != 0 && ATOMIC_SWAP(lock, 0) == 2 && HAS_THREADS) __futex_wake(lock, 1, 0);
}
