/* The memory of heap blocks and of frames. It is cut into spans of whole units, and each span into
 * slots of one size, so that any address leads to its slot. Spans are never given back. */
#pragma once

#include "shadow.h"

enum span_kind { NO_SPAN, HEAP_SPAN, FRAME_SPAN };

/* Sizes go up in steps of 16 to 128, and then in four steps for each doubling. */
enum { SIZE_CLASSES = 8 + 4 * 36, SLOT_ALIGNMENT = 16 };

static inline unsigned size_class(size_t size) {
  if (size <= 128) return (size - 1) / 16;
  unsigned order = 63 - __builtin_clzll(size - 1);
  return (order - 6) * 4 + ((size - 1) >> (order - 2));
}

static inline size_t class_size(unsigned class) {
  return class < 8 ? (class + 1) * 16 : (size_t)(class % 4 + 5) << (class / 4 + 3);
}

/* The slots of a span that have not been used yet. */
struct supply {
  char *next, *end;
};

struct slot {
  /* Null if the address is in no span. */
  char *start;
  size_t size;
  enum span_kind kind;
  bool is_first;
};

void __arena_map(void);
/* A slot that has never been used: zero, and forbidden. Null if there is no room. Takes no lock. */
void *__arena_take(struct supply *supply, enum span_kind kind, unsigned class);
/* Zeroed memory for the runtime's own use. */
void *__arena_allocate(size_t size);
/* The slot that holds an address, or the nearest in its span. */
struct slot __arena_find(const void *address);
void __arena_for_each_slot(enum span_kind kind, void (*visit)(void *slot));
/* Calls `visit` for the parts of a range that are neither the arena's nor the shadow. */
void __arena_for_each_outside(uintptr_t start, uintptr_t end,
                              void (*visit)(uintptr_t start, uintptr_t end));
