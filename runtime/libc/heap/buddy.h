/* A buddy system over a range of equal units. A block of order k is one of order k - 1 followed by
 * one of order k - step: with a step of 1 the sizes are powers of two, and with 2 they are the
 * Fibonacci numbers. Any run of units can be claimed or released, not only a whole block; free
 * units are always held as the largest blocks possible. */
#pragma once

#include "heap/list.h"

enum { BUDDY_ORDERS = 64, BINARY_STEP = 1, FIBONACCI_STEP = 2 };

/* Several ranges may share one of these, and so act as one heap. */
struct buddy_lists {
  unsigned step;
  /* In units. */
  size_t sizes[BUDDY_ORDERS];
  struct link *free[BUDDY_ORDERS];
};

struct buddy {
  struct buddy_lists *lists;
  size_t units;
  /* For each unit: the order plus one if a free block starts there. Other values up to
   * BUDDY_ORDERS are not allowed; the rest are for the owner. */
  unsigned char *tags;
  /* A unit's link is at links + unit * stride: in the unit itself, or in a table beside it. */
  char *links;
  size_t stride;
};

HIDDEN void __buddy_initialize_lists(struct buddy_lists *lists, unsigned step);
/* The least order that holds `units`, or BUDDY_ORDERS. */
HIDDEN unsigned __buddy_order(const struct buddy_lists *lists, size_t units);
/* The link of a smallest free block of at least that order, or null. */
HIDDEN struct link *__buddy_find(const struct buddy_lists *lists, unsigned order);
/* For a binary system: the length of the run of adjacent free blocks that the one at *start is in.
 * Moves *start to the run's own. */
HIDDEN size_t __buddy_run(const struct buddy *buddy, size_t *start);
/* Fails unless all the units are free and a free block starts at the first. */
HIDDEN bool __buddy_claim(struct buddy *buddy, size_t start, size_t count);
HIDDEN void __buddy_release(struct buddy *buddy, size_t start, size_t count);

static inline size_t buddy_unit_of(const struct buddy *buddy, const struct link *link) {
  return (size_t)((const char *)link - buddy->links) / buddy->stride;
}
