/* What every part of the library shares: a few macros, and the facts about the process. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define HIDDEN __attribute__((visibility("hidden")))
#define NOINLINE __attribute__((noinline))
#define ALIAS(name, target) extern __typeof(target) name __attribute__((alias(#target)))
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define LENGTH_OF(array) (sizeof(array) / sizeof(array)[0])
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

/* Sets errno and yields -1. */
#define FAIL(code) (errno = (code), -1)
/* Sets errno and yields a null pointer. */
#define FAIL_NULL(code) (errno = (code), NULL)

/* Rounds up to a multiple of `alignment`, a power of two. */
static inline uintptr_t align_up(uintptr_t value, uintptr_t alignment) {
  return (value + alignment - 1) & -alignment;
}

/* The value of a digit in bases up to 36; at least 36 for anything else. */
static inline unsigned digit_value(unsigned character) {
  if (character - '0' < 10) return character - '0';
  return (character | 32) - 'a' < 26 ? (character | 32) - 'a' + 10 : 36;
}

struct process {
  /* False until the first pthread_create; locks are skipped while it is. */
  bool is_threaded;
  /* Running set-user-id or the like, so the environment is not to be trusted. */
  bool is_secure;
  bool is_utf8;
  size_t page_size;
  uintptr_t *auxiliary_vector;
  /* Random where the system offers that for free. */
  uint64_t heap_key;
  /* Hooks, so that a program links only what it uses. exit calls the first three in this order. */
  void (*run_exit_handlers)(int status);
  void (*run_destructors)(void);
  void (*flush_streams)(void);
  void (*end_cancelled_thread)(void);
  /* For the allocator. The first runs on an ending thread, after all of the program's code. */
  void (*release_thread_heap)(void);
  void (*heap_before_fork)(void);
  void (*heap_after_fork)(bool is_child);
};

extern HIDDEN struct process __process;

#ifdef __wasi__
#define HAS_THREADS false
#else
#define HAS_THREADS true
#endif
#define IS_THREADED (HAS_THREADS && __process.is_threaded)

/* Prints the message and a newline to standard error, and aborts. Uses neither stdio nor malloc. */
HIDDEN _Noreturn void __die(const char *message);
