/* <threads.h>, in terms of POSIX threads. */
#include <errno.h>
#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>
#include <threads.h>

static int translate(int error) {
  switch (error) {
  case 0: return thrd_success;
  case EBUSY: return thrd_busy;
  case ENOMEM: return thrd_nomem;
  case ETIMEDOUT: return thrd_timedout;
  default: return thrd_error;
  }
}

struct task {
  thrd_start_t routine;
  void *argument;
};

static void *run_task(void *allocated) {
  struct task task = *(struct task *)allocated;
  free(allocated);
  return (void *)(intptr_t)task.routine(task.argument);
}

int thrd_create(thrd_t *thread, thrd_start_t routine, void *argument) {
  struct task *task = malloc(sizeof *task);
  if (!task) return thrd_nomem;
  *task = (struct task){routine, argument};
  int error = pthread_create(thread, NULL, run_task, task);
  if (error) free(task);
  return translate(error);
}

int thrd_join(thrd_t thread, int *result) {
  void *value;
  int error = pthread_join(thread, &value);
  if (!error && result) *result = (intptr_t)value;
  return translate(error);
}

int thrd_sleep(const struct timespec *duration, struct timespec *remaining) {
  int error = clock_nanosleep(CLOCK_REALTIME, 0, duration, remaining);
  return error == 0 ? 0 : error == EINTR ? -1 : -2;
}

thrd_t thrd_current(void) {
  return pthread_self();
}

int thrd_detach(thrd_t thread) {
  return translate(pthread_detach(thread));
}

int thrd_equal(thrd_t left, thrd_t right) {
  return left == right;
}

void thrd_exit(int result) {
  pthread_exit((void *)(intptr_t)result);
}

void thrd_yield(void) {
  sched_yield();
}

void call_once(once_flag *flag, void (*routine)(void)) {
  pthread_once(flag, routine);
}

int mtx_init(mtx_t *mutex, int type) {
  return translate(pthread_mutex_init(
      mutex, &(pthread_mutexattr_t){.__type = type & mtx_recursive ? PTHREAD_MUTEX_RECURSIVE
                                                                   : PTHREAD_MUTEX_NORMAL}));
}

void mtx_destroy(mtx_t *mutex) {
  pthread_mutex_destroy(mutex);
}

int mtx_lock(mtx_t *mutex) {
  return translate(pthread_mutex_lock(mutex));
}

int mtx_trylock(mtx_t *mutex) {
  return translate(pthread_mutex_trylock(mutex));
}

int mtx_timedlock(mtx_t *mutex, const struct timespec *deadline) {
  return translate(pthread_mutex_timedlock(mutex, deadline));
}

int mtx_unlock(mtx_t *mutex) {
  return translate(pthread_mutex_unlock(mutex));
}

int cnd_init(cnd_t *condition) {
  return translate(pthread_cond_init(condition, NULL));
}

void cnd_destroy(cnd_t *condition) {
  pthread_cond_destroy(condition);
}

int cnd_signal(cnd_t *condition) {
  return translate(pthread_cond_signal(condition));
}

int cnd_broadcast(cnd_t *condition) {
  return translate(pthread_cond_broadcast(condition));
}

int cnd_wait(cnd_t *condition, mtx_t *mutex) {
  return translate(pthread_cond_wait(condition, mutex));
}

int cnd_timedwait(cnd_t *condition, mtx_t *mutex, const struct timespec *deadline) {
  return translate(pthread_cond_timedwait(condition, mutex, deadline));
}

int tss_create(tss_t *key, tss_dtor_t destructor) {
  return translate(pthread_key_create(key, destructor));
}

void tss_delete(tss_t key) {
  pthread_key_delete(key);
}

void *tss_get(tss_t key) {
  return pthread_getspecific(key);
}

int tss_set(tss_t key, void *value) {
  return translate(pthread_setspecific(key, value));
}
