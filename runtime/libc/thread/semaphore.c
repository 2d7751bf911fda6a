/* Semaphores, and the named shared memory that named ones live in.
 *
 * The value is the low half of one word, and the number of waiters its high half, so that sem_post
 * learns of waiters in the same step that may let one of them destroy the semaphore. */
#include "internal/lock.h"
#include "internal/syscall.h"
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define ONE_WAITER (1ULL << 32)

int sem_init(sem_t *semaphore, int shared, unsigned value) {
  if (value > SEM_VALUE_MAX) return FAIL(EINVAL);
  *semaphore = (sem_t){value, shared ? WAIT_SHARED : 0};
  return 0;
}

int sem_destroy(sem_t *semaphore) {
  return 0;
}

int sem_getvalue(sem_t *semaphore, int *value) {
  *value = ATOMIC_LOAD(&semaphore->__state);
  return 0;
}

/* Adds to the value unless it is `blocked_at`; returns the state before. */
static unsigned long long add_unless(sem_t *semaphore, int amount, int blocked_at) {
  unsigned long long state = ATOMIC_LOAD(&semaphore->__state);
  while ((int)state != blocked_at &&
         !__atomic_compare_exchange_n(&semaphore->__state, &state, state + amount, false,
                                      __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST))
    continue;
  return state;
}

int sem_post(sem_t *semaphore) {
  int flags = semaphore->__shared;
  unsigned long long state = add_unless(semaphore, 1, SEM_VALUE_MAX);
  if ((int)state == SEM_VALUE_MAX) return FAIL(EOVERFLOW);
  if (state >= ONE_WAITER) __futex_wake((int *)&semaphore->__state, 1, flags);
  return 0;
}

static bool try_take(sem_t *semaphore) {
  return (int)add_unless(semaphore, -1, 0) != 0;
}

int sem_trywait(sem_t *semaphore) {
  return try_take(semaphore) ? 0 : FAIL(EAGAIN);
}

static void stop_waiting(void *semaphore) {
  ATOMIC_ADD(&((sem_t *)semaphore)->__state, -ONE_WAITER);
}

int sem_clockwait(sem_t *semaphore, clockid_t clock, const struct timespec *deadline) {
  pthread_testcancel();
  if (try_take(semaphore)) return 0;
  int error = 0;
  ATOMIC_ADD(&semaphore->__state, ONE_WAITER);
  pthread_cleanup_push(stop_waiting, semaphore);
  while (!error && !try_take(semaphore))
    error = __futex_wait_cancellable((int *)&semaphore->__state, 0, deadline,
                                     semaphore->__shared | wait_flags_for(clock));
  pthread_cleanup_pop(true);
  return error ? FAIL(error) : 0;
}

int sem_timedwait(sem_t *semaphore, const struct timespec *deadline) {
  return sem_clockwait(semaphore, CLOCK_REALTIME, deadline);
}

int sem_wait(sem_t *semaphore) {
  return sem_timedwait(semaphore, NULL);
}

enum { SHARED_PATH_SIZE = NAME_MAX + 16 };

static int shared_path(char *path, const char *prefix, const char *name) {
  name += strspn(name, "/");
  if (!*name || strchr(name, '/')) return FAIL(EINVAL);
  return snprintf(path, SHARED_PATH_SIZE, "/dev/shm/%s%s", prefix, name) < SHARED_PATH_SIZE
             ? 0
             : FAIL(ENAMETOOLONG);
}

int shm_open(const char *name, int flags, mode_t mode) {
  char path[SHARED_PATH_SIZE];
  return shared_path(path, "", name) ? -1 : open(path, flags | O_NOFOLLOW | O_CLOEXEC, mode);
}

int shm_unlink(const char *name) {
  char path[SHARED_PATH_SIZE];
  return shared_path(path, "", name) ? -1 : unlink(path);
}

int sem_unlink(const char *name) {
  char path[SHARED_PATH_SIZE];
  return shared_path(path, "sem.", name) ? -1 : unlink(path);
}

/* The file gets its name only when complete, so that no one opens half a semaphore. */
static int create_semaphore(const char *path, mode_t mode, unsigned value) {
  sem_t initial;
  char draft[32];
  snprintf(draft, sizeof draft, "/dev/shm/draft.%08x", arc4random());
  int file = sem_init(&initial, true, value)
                 ? -1
                 : open(draft, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, mode);
  if (file < 0) return -1;
  bool succeeded =
      write(file, &initial, sizeof initial) == sizeof initial && link(draft, path) == 0;
  KERNEL(unlinkat, AT_FDCWD, draft, 0);
  if (!succeeded) KERNEL(close, file);
  return succeeded ? file : -1;
}

sem_t *sem_open(const char *name, int flags, ...) {
  char path[SHARED_PATH_SIZE];
  if (shared_path(path, "sem.", name)) return SEM_FAILED;
  int file = -1;
  if (flags & O_CREAT) {
    va_list list;
    va_start(list, flags);
    mode_t mode = va_arg(list, mode_t);
    file = create_semaphore(path, mode, va_arg(list, unsigned));
    va_end(list);
    if (file < 0 && (errno != EEXIST || flags & O_EXCL)) return SEM_FAILED;
  }
  if (file < 0 && (file = open(path, O_RDWR | O_NOFOLLOW | O_CLOEXEC)) < 0) return SEM_FAILED;
  sem_t *semaphore = mmap(NULL, sizeof *semaphore, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  KERNEL(close, file);
  return semaphore == MAP_FAILED ? SEM_FAILED : semaphore;
}

int sem_close(sem_t *semaphore) {
  return munmap(semaphore, sizeof *semaphore);
}
