/* The start and the end of the process and of its threads. */
#include "objects.h"
#include <pthread.h>
#include <stdlib.h>

enum { USUAL_STACK_SIZE = 8 << 20, STALE_STACK_BYTES = 4 << 10 };

static const void *stack_top;
static pthread_key_t thread_key;
static bool has_thread_key;
/* Those that have allocated anything. */
static int running_threads;
THREAD_LOCAL bool __thread_is_counted;

/* A dynamic linker may allocate before any constructor runs. */
void __checked_start(void) {
  static bool has_started;
  if (has_started) return;
  has_started = true;
  /* Until `start_process`: the C library keeps some early blocks in memory that becomes read-only.
   */
  __leaks_excused++;
  __arena_map();
  __shadow_map();
  if (!HAS_THREADS) return;
  uintptr_t here = (uintptr_t)&here;
  __shadow_reserve(here - USUAL_STACK_SIZE, USUAL_STACK_SIZE + UNIT_SIZE);
}

void __count_thread(void) {
  __checked_start();
  __thread_is_counted = true;
  __atomic_fetch_add(&running_threads, 1, __ATOMIC_RELAXED);
  if (has_thread_key) pthread_setspecific(thread_key, &thread_key);
}

#ifdef __wasi__
static void watch_threads(void) {}
#else
/* The C library keeps the stack for another thread, and pointers left in it would hide leaks. */
static NOINLINE void clear_stack(void) {
  volatile uintptr_t words[STALE_STACK_BYTES / sizeof(uintptr_t)];
  for (size_t index = 0; index < LENGTH_OF(words); index++) words[index] = 0;
}

static void end_thread(void *unused) {
  __frames_end_thread();
  clear_stack();
  __thread_is_counted = false;
  __atomic_fetch_sub(&running_threads, 1, __ATOMIC_RELEASE);
}

static void watch_threads(void) {
  has_thread_key = pthread_key_create(&thread_key, end_thread) == 0;
  pthread_setspecific(thread_key, &thread_key);
  pthread_atfork(__heap_lock, __heap_unlock, __heap_unlock);
}
#endif

static void start_process(int count, char **arguments) {
#ifdef __wasi__
  /* The data's start, which in the VM is above the interpreter's frames too. */
  extern const char __global_base[];
  stack_top = __global_base;
#else
  stack_top = arguments;
#endif
  count_thread();
  __leaks_excused--;
  watch_threads();
  __catch_crashes();
}

__attribute__((section(".preinit_array"),
               used)) static void (*const start_entry)(int, char **) = start_process;

static bool ignores_leaks;

/* For a module that was compiled with -fno-sanitize=leak. */
PUBLIC void __checked_ignore_leaks(void) {
  ignores_leaks = true;
}

static bool wants_leaks(void) {
  static const char *const variables[] = {"QUERN_CHECKED", "ASAN_OPTIONS", "LSAN_OPTIONS"};
  for (size_t index = 0; index < LENGTH_OF(variables); index++) {
    const char *options = getenv(variables[index]);
    if (options && strstr(options, "detect_leaks=0")) return false;
  }
  return !ignores_leaks;
}

/* Another thread could be holding a block in a register, or moving it from place to place. */
static void end_process(void) {
  int others = __atomic_load_n(&running_threads, __ATOMIC_ACQUIRE) - __thread_is_counted;
  if (others == 0 && wants_leaks()) __check_leaks(stack_top);
}

/* A handler that is registered this late runs after all other handlers and destructors. */
__attribute__((destructor(0))) static void prepare_end(void) {
  atexit(end_process);
}
