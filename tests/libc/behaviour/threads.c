#include "../check.h"
#include <pthread.h>
#include <semaphore.h>
#include <sys/wait.h>
#include <threads.h>
#include <unistd.h>

enum { WORKERS = 4, STEPS = 5000 };

static _Thread_local int own = 7;
static _Thread_local _Alignas(128) char aligned[5000];
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t turn_changed = PTHREAD_COND_INITIALIZER;
static pthread_rwlock_t shared_lock = PTHREAD_RWLOCK_INITIALIZER;
static pthread_once_t once = PTHREAD_ONCE_INIT;
static pthread_barrier_t barrier;
static pthread_key_t keys[40];
static sem_t finished;
static long counter, written, turn, initialisations, leaders;
static FILE *log_file;

static void initialise(void) {
  usleep(1000);
  initialisations++;
}

static void post(void *semaphore) {
  sem_post(semaphore);
}

static void *work(void *argument) {
  long number = (long)argument;
  CHECK(own == 7 && (uintptr_t)aligned % 128 == 0 && aligned[4999] == 0);
  own = aligned[4999] = 1;
  pthread_once(&once, initialise);
  CHECK(initialisations == 1 && pthread_setspecific(keys[0], &own) == 0 &&
        pthread_setspecific(keys[39], &finished) == 0 && pthread_getspecific(keys[0]) == &own);
  for (int step = 0; step < STEPS; step++) {
    pthread_mutex_lock(&mutex);
    counter++;
    pthread_mutex_unlock(&mutex);
    pthread_rwlock_wrlock(&shared_lock);
    written++;
    written++;
    pthread_rwlock_unlock(&shared_lock);
    pthread_rwlock_rdlock(&shared_lock);
    CHECK(written % 2 == 0);
    pthread_rwlock_unlock(&shared_lock);
    fprintf(log_file, "%ld\n", number);
  }
  for (int round = 0; round < 20; round++) {
    pthread_mutex_lock(&mutex);
    while (turn % WORKERS != number) pthread_cond_wait(&turn_changed, &mutex);
    turn++;
    pthread_cond_broadcast(&turn_changed);
    pthread_mutex_unlock(&mutex);
    if (pthread_barrier_wait(&barrier) == PTHREAD_BARRIER_SERIAL_THREAD) leaders++;
  }
  return argument;
}

static void workers_share_state(void) {
  pthread_t workers[WORKERS];
  counter = written = leaders = 0;
  log_file = tmpfile();
  for (long number = 0; number < WORKERS; number++)
    CHECK(pthread_create(&workers[number], NULL, work, (void *)number) == 0);
  CHECK(setgid(getgid()) == 0);
  pid_t child = fork();
  if (child == 0) _exit(fputs("", log_file) < 0);
  int status;
  CHECK(waitpid(child, &status, 0) == child && status == 0);
  for (long number = 0; number < WORKERS; number++) {
    void *result;
    CHECK(pthread_join(workers[number], &result) == 0 && result == (void *)number);
  }
  CHECK(counter == WORKERS * STEPS && written == 2 * counter && leaders == 20 && own == 7 &&
        ftell(log_file) == 2 * counter);
  for (int number = 0; number < WORKERS; number++) CHECK(sem_trywait(&finished) == 0);
}

static void unlock(void *locked) {
  pthread_mutex_unlock(locked);
}

static void *wait_for_ever(void *input) {
  if (input) getc(input);
  pthread_mutex_lock(&mutex);
  pthread_cleanup_push(unlock, &mutex);
  for (;;) pthread_cond_wait(&turn_changed, &mutex);
  pthread_cleanup_pop(0);
}

static void cancel_releases_locks(FILE *input, int delay) {
  pthread_t thread;
  void *result;
  pthread_create(&thread, NULL, wait_for_ever, input);
  usleep(delay);
  CHECK(pthread_cancel(thread) == 0 && pthread_join(thread, &result) == 0 &&
        result == PTHREAD_CANCELED);
  CHECK(pthread_mutex_trylock(&mutex) == 0 && pthread_mutex_unlock(&mutex) == 0 &&
        (!input || fclose(input) == 0));
}

static int finish(void *semaphore) {
  sem_post(semaphore);
  return -5;
}

static void misuse_and_timeouts_are_reported(void) {
  pthread_mutex_t checked = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP,
                  recursive = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
  CHECK(pthread_mutex_unlock(&checked) == EPERM && pthread_mutex_lock(&checked) == 0 &&
        pthread_mutex_lock(&checked) == EDEADLK);
  CHECK(pthread_mutex_lock(&recursive) == 0 && pthread_mutex_trylock(&recursive) == 0);
  struct timespec now;
  timespec_get(&now, TIME_UTC);
  CHECK(pthread_cond_timedwait(&turn_changed, &checked, &now) == ETIMEDOUT &&
        pthread_mutex_unlock(&checked) == 0);
  CHECK_FAILS(sem_timedwait(&finished, &now), ETIMEDOUT);
}

int main(void) {
  sem_init(&finished, 0, 0);
  pthread_barrier_init(&barrier, NULL, WORKERS);
  for (int index = 0; index < 40; index++)
    CHECK(pthread_key_create(&keys[index], index ? post : NULL) == 0);
  /* The second round reuses the first one's stacks. */
  workers_share_state();
  workers_share_state();
  int ends[2], result;
  CHECK(pipe(ends) == 0);
  cancel_releases_locks(NULL, 0);
  cancel_releases_locks(NULL, 5000);
  cancel_releases_locks(fdopen(ends[0], "r"), 5000);
  misuse_and_timeouts_are_reported();
  thrd_t thread;
  for (int count = 0; count < 200; count++)
    CHECK(thrd_create(&thread, finish, &finished) == thrd_success &&
          thrd_detach(thread) == thrd_success && sem_wait(&finished) == 0);
  CHECK(thrd_create(&thread, finish, &finished) == thrd_success &&
        thrd_join(thread, &result) == thrd_success && result == -5);
  pthread_exit(NULL);
}
