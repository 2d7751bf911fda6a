/* An add-on that tries the parts of the C library which have to agree with the process's own. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <node_api.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { THREADS = 4, ROUNDS = 2000 };

static pthread_mutex_t mutex = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static pthread_barrier_t barrier;
static sem_t started;
static pthread_key_t key;
static int total, cleaned, destroyed;
static _Thread_local int own_count = 5;

static void count(void *counter) {
  __atomic_fetch_add((int *)counter, 1, __ATOMIC_SEQ_CST);
}

static void add_rounds(void) {
  for (int round = 0; round < ROUNDS; round++) {
    char *text;
    if (asprintf(&text, "%d", round) < 0 || atoi(text) != round) abort();
    free(text);
    if (close(-1) == 0 || errno != EBADF) abort();
    pthread_mutex_lock(&mutex);
    pthread_mutex_lock(&mutex);
    total++;
    pthread_mutex_unlock(&mutex);
    if (pthread_mutex_unlock(&mutex) != 0) abort();
    own_count++;
  }
}

static void *run_thread(void *unused) {
  volatile char beyond_musls_stack[1 << 20];
  beyond_musls_stack[0] = 0;
  pthread_setspecific(key, &destroyed);
  sem_wait(&started);
  pthread_barrier_wait(&barrier);
  add_rounds();
  pthread_cleanup_push(count, &cleaned);
  pthread_exit((void *)(intptr_t)(own_count + beyond_musls_stack[0]));
  pthread_cleanup_pop(0);
}

/* Node has a function of this name too. */
__attribute__((visibility("default"), noipa)) const char *zlibVersion(void) {
  return "own";
}

static void say_goodbye(void) {
  puts("at exit");
}

__attribute__((visibility("default"))) void probe(void) {
  pthread_t threads[THREADS];
  void *result;
  pthread_key_create(&key, count);
  pthread_barrier_init(&barrier, NULL, THREADS);
  sem_init(&started, 0, 0);
  for (int index = 0; index < THREADS; index++)
    if (pthread_create(&threads[index], NULL, run_thread, NULL) != 0) abort();
  for (int index = 0; index < THREADS; index++) sem_post(&started);
  for (int index = 0; index < THREADS; index++) pthread_join(threads[index], &result);
  printf("threads %d %d %d %d %d\n", total, (int)(intptr_t)result, own_count, cleaned, destroyed);

  volatile size_t too_much = SIZE_MAX / 2;
  errno = 0;
  void *volatile block = malloc(too_much);
  printf("malloc %p %s\n", block, strerror(errno));
  ((void (*)(void *))dlsym(RTLD_DEFAULT, "free"))(strdup("freed by the host"));

  struct stat status;
  volatile double two = 2;
  int is_folder = stat("/", &status) == 0 && S_ISDIR(status.st_mode);
  printf("%s %s %d %d %.3f\n", getenv("PROBE"), zlibVersion(), is_folder, time(NULL) > 1e9,
         pow(two, 0.5));
  setenv("PROBE", "changed", 1);
  fputs("never closed", fopen("left-open.txt", "w"));
  atexit(say_goodbye);
}

static napi_value call_probe(napi_env env, napi_callback_info info) {
  probe();
  return NULL;
}

static void execute(napi_env env, void *deferred) {
  add_rounds();
}

static void complete(napi_env env, napi_status status, void *deferred) {
  napi_value result;
  pthread_mutex_lock(&mutex);
  napi_create_int32(env, total, &result);
  pthread_mutex_unlock(&mutex);
  napi_resolve_deferred(env, deferred, result);
}

static napi_value start_work(napi_env env, napi_callback_info info) {
  napi_deferred deferred;
  napi_value promise, name;
  napi_async_work work;
  napi_create_promise(env, &deferred, &promise);
  napi_create_string_utf8(env, "probe", NAPI_AUTO_LENGTH, &name);
  napi_create_async_work(env, NULL, name, execute, complete, deferred, &work);
  napi_queue_async_work(env, work);
  return promise;
}

NAPI_MODULE_INIT() {
  napi_property_descriptor functions[] = {{"probe", .method = call_probe},
                                          {"work", .method = start_work}};
  napi_define_properties(env, exports, 2, functions);
  return exports;
}
