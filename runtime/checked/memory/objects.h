/* The three kinds of object: heap blocks, the variables of frames, and static variables. */
#pragma once

#include "arena.h"

enum life { UNUSED, LIVE, ENDED };

/* Starts a heap slot, and is the forbidden zone between two blocks. */
struct block {
  /* In the quarantine, a free list or the leak check's queue. An overrun by unchecked code hits
   * this first, which does no harm. */
  _Alignas(SLOT_ALIGNMENT) struct block *next;
  size_t size;
  uint32_t allocation_trace, release_trace;
  /* Of the program's bytes, from here. */
  uint32_t offset;
  uint8_t life, class;
  bool is_reached, is_excused;
};

static inline char *bytes_of(const struct block *block) {
  return (char *)block + block->offset;
}

/* The live block that an address is in, or just after. */
static inline struct block *live_block_at(const void *address) {
  struct slot slot = __arena_find(address);
  struct block *block = (struct block *)slot.start;
  if (slot.kind != HEAP_SPAN || block->life != LIVE) return NULL;
  return (size_t)((const char *)address - bytes_of(block)) <= block->size ? block : NULL;
}

void __heap_lock(void);
void __heap_unlock(void);
/* Above zero, what this thread allocates is never reported as a leak. */
extern THREAD_LOCAL int __leaks_excused;

/* Numbers the calls in progress, from 1; 0 stands for none. The heap's lock must be held. */
uint32_t __trace_record(void);
uint32_t __trace_count(void);
void __report_trace(uint32_t trace);

/* The compiler's description of a function's frame. */
struct layout {
  uint32_t size, alignment, count;

  struct variable {
    uint32_t offset, size;
    /* From this record to the site of its declaration. */
    int32_t site;
  } variables[];
};

/* Starts the slot of a frame, or of what alloca or a variable-length array took. */
struct frame {
  _Alignas(SLOT_ALIGNMENT) struct frame *older;
  struct frame *newer;
  /* The latest of the allocations that end with this one. */
  struct frame *allocation;
  struct pool *pool;

  union {
    const struct layout *layout;
    const struct site *allocation_site;
  };

  /* How far down the machine's stack it was made. */
  uintptr_t stack_position;
  uint32_t size, offset;
  uint8_t life, class;
  bool is_allocation;
  /* The word before the program's bytes holds `offset` again. */
  uint32_t room_for_offset;
};

/* The size of an allocation's frame includes this many forbidden bytes. */
enum { ALLOCATION_GAP = 32 };

/* Hands this thread's frames on to a later one. */
void __frames_end_thread(void);

/* Each module has a list of these, which ends in a null start. */
struct global {
  const char *start;
  size_t size, padded_size;
  const struct site *site;
};

/* The static variable that an address is in, or in the padding of. */
const struct global *__global_at(const void *address);

/* Says what object an address is in or near, and where that was made and ended. */
void __report_object(const void *address);

extern THREAD_LOCAL bool __thread_is_counted;
void __count_thread(void);

static inline void count_thread(void) {
  if (UNLIKELY(!__thread_is_counted)) __count_thread();
}

/* `stack_top` is above every frame of the first thread. */
void __check_leaks(const void *stack_top);
void __catch_crashes(void);
