/* Blocks of one size: a free list, and behind it memory that has never been handed out, which is
 * therefore not touched until it is needed. Each of malloc's small pages is one of these. */
#pragma once

#include "internal/libc.h"

/* Every block is a multiple of this in size and address, and so has room for a free_block. */
enum { HEAP_ALIGNMENT = 16 };

struct free_block {
  struct free_block *next;
  /* Holds free_mark() exactly while the block is free, which is how a double free shows. */
  uint64_t mark;
};

struct pool {
  struct free_block *free;
  char *fresh, *end;
};

/* The address is mixed in so that a copy of a free block's bytes marks nothing. */
static inline uint64_t free_mark(const struct free_block *block, uint64_t key) {
  return (uintptr_t)block ^ key;
}

static inline struct pool pool_over(char *start, size_t size, size_t block_size) {
  return (struct pool){NULL, start, start + size - size % block_size};
}

static inline bool pool_is_exhausted(const struct pool *pool) {
  return !pool->free && pool->fresh == pool->end;
}

/* The pool must not be exhausted. */
static inline struct free_block *pool_take(struct pool *pool, size_t block_size) {
  struct free_block *block = pool->free;
  if (block) {
    pool->free = block->next;
    return block;
  }
  block = (struct free_block *)pool->fresh;
  pool->fresh += block_size;
  return block;
}

static inline void pool_give(struct pool *pool, struct free_block *block) {
  block->next = pool->free;
  pool->free = block;
}
