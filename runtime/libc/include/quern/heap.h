/* Heaps over a fixed region of the program's own memory. A heap keeps all its records inside the
 * region, makes no system call, and takes no lock. Blocks are aligned to 16 bytes. */
#ifndef _QUERN_HEAP_H
#define _QUERN_HEAP_H

#include <stddef.h>

enum quern_heap_kind {
  /* Hands out memory in order. Space comes back when the newest block, or every block, is freed. */
  QUERN_HEAP_ARENA,
  /* Blocks of one size. */
  QUERN_HEAP_POOL,
  /* The lowest free space that fits, split to size; neighbours merge when freed. */
  QUERN_HEAP_FIRST_FIT,
  /* Sizes are rounded up to 16 bytes times a power of two, or times a Fibonacci number. */
  QUERN_HEAP_BINARY_BUDDY,
  QUERN_HEAP_FIBONACCI_BUDDY
};

struct quern_heap;

/* Sizes are in bytes. */
struct quern_heap_statistics {
  /* What is left of the region after the heap's own records. */
  size_t capacity;
  /* What the live blocks were asked to hold, and what they take from the capacity. */
  size_t requested, used;
  /* The largest request that would succeed now. */
  size_t largest_free;
  /* How far into the capacity any block has reached. */
  size_t high_water;
  size_t live_blocks;
  /* The share of `used` that was not requested, from 0 to 1. */
  double internal_fragmentation;
  /* The share of the free space that is outside the largest free block. Always 0 for a pool. */
  double external_fragmentation;
};

/* `block_size` is for a pool; the others ignore it. Returns null if the region is too small for the
 * records and one block. There is nothing to destroy: the region is the caller's throughout. */
struct quern_heap *quern_heap_create(enum quern_heap_kind, void *__region, size_t __size,
                                     size_t __block_size);
/* Returns null if there is no room. */
void *quern_heap_allocate(struct quern_heap *, size_t __size);
/* `size` is what the block was allocated with; that is how blocks do without headers. A null
 * pointer is ignored. One that the heap can tell is not in use aborts the program, with a message.
 */
void quern_heap_free(struct quern_heap *, void *__block, size_t __size);
/* Frees every block at once. */
void quern_heap_reset(struct quern_heap *);
struct quern_heap_statistics quern_heap_statistics(const struct quern_heap *);

#endif
