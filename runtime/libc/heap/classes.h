/* Size classes for small blocks, and the pages that all threads share for each. Blocks move between
 * these and the threads' caches in batches, so a lock is taken once for many calls. */
#pragma once

#include "heap/pages.h"

/* The classes are multiples of 16 up to 256, and then eight to each doubling. Class 0 is none. */
enum { MAX_SMALL_SIZE = 32 << 10, CLASS_COUNT = 73 };

struct size_class {
  /* An offset is a multiple of the size exactly if, times this, it is less than this. */
  uint64_t reciprocal;
  unsigned size;
  /* How many blocks a thread's cache may hold. */
  unsigned short cache_limit;
  unsigned short page_units;
};

extern HIDDEN struct size_class __size_classes[CLASS_COUNT];
/* By size in multiples of 16, rounded up. */
extern HIDDEN unsigned char __class_of_size[MAX_SMALL_SIZE / HEAP_ALIGNMENT + 1];
/* For free_mark. */
extern HIDDEN uint64_t __free_key;

static inline unsigned class_of(size_t size) {
  return __class_of_size[(size + HEAP_ALIGNMENT - 1) / HEAP_ALIGNMENT];
}

/* Fills in the tables above, if that is still to do. */
HIDDEN void __classes_initialize(void);
/* Makes a list of at most `wanted` marked blocks, and returns its length: 0 if there is no memory.
 */
HIDDEN unsigned __class_take(unsigned class, unsigned wanted, struct free_block **list);
/* Takes back a list of marked blocks. */
HIDDEN void __class_give(unsigned class, struct free_block *list);
HIDDEN _Noreturn void __die_of_invalid_pointer(void);
