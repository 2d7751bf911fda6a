/* The record of each thread, and its thread-local storage.
 *
 * The library has no thread-local variables of its own: they are fields of this record, so that it
 * works the same way inside a dynamic linker, before any relocation. */
#pragma once

#include "cpu.h"
#include "internal/libc.h"
#include <bits/types.h>

struct key_value {
  void *value;
  unsigned long generation;
};

struct thread {
  /* The x86-64 ABI fixes `self` at offset 0, and compilers read the canary at 0x28. */
  struct thread *self;
  int error_number, host_error_number;
  /* For the allocator. */
  void *heap_cache;
  struct thread *previous, *next;
  uintptr_t stack_canary;

  int id;
  /* The kernel clears this, and wakes its waiters, when the thread has left its stack for good. */
  int is_running;
  int join_state;
  volatile bool is_cancelled, is_blocking, cancel_is_disabled, cancel_is_asynchronous;
  struct __cleanup *cleanups;
  /* Null while the thread follows the global locale. */
  __locale_t locale;
  /* Points at `first_key_values` until a key is beyond those. */
  struct key_value *key_values, first_key_values[16];
  unsigned key_count;

  void *(*routine)(void *);
  void *argument, *result;
  uint64_t initial_signal_mask;
  char *mapping, *stack;
  size_t mapping_size, guard_size, stack_size;
};

/* The thread-local variables of one executable or shared library. */
struct tls_module {
  const void *image;
  size_t image_size, size, alignment;
  /* From the thread pointer to the module's block; set by __tls_add_module. */
  ptrdiff_t offset;
  struct tls_module *next;
};

struct tls_layout {
  struct tls_module *modules;
  /* Bytes that modules occupy, and bytes that each thread has for them. A dynamic linker raises
   * `capacity` before the first thread exists, to leave room for dlopen. */
  size_t used, capacity, alignment;
};

extern HIDDEN struct tls_layout __tls_layout;
/* Guards the ring of running threads, which passes through thread_self(). */
extern HIDDEN int __thread_list_lock;

#ifdef __wasi__
extern HIDDEN struct thread __only_thread;

static inline struct thread *thread_self(void) {
  return &__only_thread;
}
#elif defined LIBC_IS_GUEST
/* In an add-on the thread pointer is another library's, so the record is a thread-local variable.
 */
HIDDEN struct thread *__guest_thread(void);

static inline struct thread *thread_self(void) {
  return __guest_thread();
}
#else
static inline struct thread *thread_self(void) {
  return (struct thread *)cpu_thread_pointer() - !CPU_TLS_IS_BELOW;
}
#endif

/* The record is on one side of the thread pointer, and the variables are on the other. */
static inline char *thread_pointer_of(struct thread *thread) {
  return (char *)(thread + !CPU_TLS_IS_BELOW);
}

/* Gives the module a place in every thread's static storage. The executable must come first. */
HIDDEN void __tls_add_module(struct tls_module *module);
HIDDEN void __tls_copy_image(struct thread *thread, const struct tls_module *module);
/* The bytes that __thread_area_initialize needs. */
HIDDEN size_t __thread_area_size(void);
/* Zeroes the part of an area that a thread has used. */
HIDDEN void __thread_area_clear(char *area);
/* Lays out a record and its thread-local variables in zeroed memory. */
HIDDEN struct thread *__thread_area_initialize(char *area);
HIDDEN void __thread_initialize_main(void);
HIDDEN void __run_key_destructors(struct thread *thread);

/* The library keeps two signals for itself: for pthread_cancel, and to change every thread's user.
 */
enum { SIGNAL_CANCEL = 32, SIGNAL_SET_IDS = 33 };

/* sigaction, without its refusal of those two. */
struct sigaction;
HIDDEN int __set_signal_action(int number, const struct sigaction *action,
                               struct sigaction *previous);

/* Returns the previous mask. */
HIDDEN uint64_t __block_all_signals(void);
HIDDEN void __restore_signals(uint64_t mask);
