/* The memory under malloc. It comes from the kernel in aligned segments, so an address leads to its
 * segment by masking. A segment begins with tables that describe its units, and a buddy system
 * deals out runs of units, called pages. A block too big for that has a mapping of its own. */
#pragma once

#include "heap/buddy.h"
#include "heap/pool.h"

enum {
  UNIT_SIZE = 8 << 10,
  SEGMENT_SIZE = sizeof(void *) == 8 ? 32 << 20 : 4 << 20,
  SEGMENT_UNITS = SEGMENT_SIZE / UNIT_SIZE,
  /* The largest buddy block that the tables leave whole. */
  MAX_PAGE_SIZE = SEGMENT_SIZE / 2,
  ADDRESS_BITS = sizeof(void *) == 8 ? 48 : 32,
  SEGMENT_SLOTS = (1ULL << ADDRESS_BITS) / SEGMENT_SIZE,
};

/* WebAssembly's memory never shrinks. So idle units are worth freeing only for a huge block, and
 * what is mapped may have been used before, and is not zero. */
#ifdef __wasm__
#define CAN_RETURN_MEMORY false
#else
#define CAN_RETURN_MEMORY true
#endif

/* Describes the page that starts at a unit. */
struct page {
  /* In a buddy list while free, and in its class's list while it has blocks to give. */
  struct link link;
  struct pool pool;
  /* Zero unless a page in use starts here. */
  unsigned units;
  unsigned blocks_out;
};

/* All that free() needs to know about a unit, kept small so that it stays in the cache. */
struct unit {
  /* Zero unless the unit is in a page of small blocks. */
  unsigned char size_class;
  unsigned char index_in_page;
};

struct segment {
  /* Null unless the mapping is one huge block. It then has only the fields up to `units`. */
  char *huge_block;
  size_t huge_mapping_size;
  /* One extra, as a huge block aligned to a segment's size starts just past the end. */
  struct unit units[SEGMENT_UNITS + 1];

  struct link link;
  struct buddy buddy;
  size_t units_in_use;
  unsigned char tags[SEGMENT_UNITS], states[SEGMENT_UNITS];
  struct page pages[SEGMENT_UNITS];
};

/* A bit for each place where a segment could be. Only the words that are used take memory. */
extern HIDDEN unsigned __segment_bits[SEGMENT_SLOTS / 32];
extern HIDDEN int __pages_lock;

static inline struct segment *segment_of(const void *address) {
  return (struct segment *)(((uintptr_t)address - 1) & -(uintptr_t)SEGMENT_SIZE);
}

static inline bool is_segment(const struct segment *segment) {
  uintptr_t slot = (uintptr_t)segment / SEGMENT_SIZE;
  return slot < SEGMENT_SLOTS &&
         (__atomic_load_n(&__segment_bits[slot / 32], __ATOMIC_RELAXED) >> slot % 32 & 1);
}

static inline size_t unit_index(const struct segment *segment, const void *address) {
  return ((uintptr_t)address - (uintptr_t)segment) / UNIT_SIZE;
}

static inline size_t units_for(size_t size) {
  return (size + UNIT_SIZE - 1) / UNIT_SIZE;
}

static inline char *page_start(const struct page *page) {
  struct segment *segment = segment_of(page);
  return (char *)segment + (page - segment->pages) * UNIT_SIZE;
}

/* Null if there is no memory. Sets *is_zero if the page has not been written to. */
HIDDEN struct page *__page_allocate(size_t units, size_t alignment, bool *is_zero);
HIDDEN void __page_free(struct page *page);
/* Fails if the units after the page are not free. */
HIDDEN bool __page_resize(struct page *page, size_t units);
/* Gives all free units back to the system. Returns whether there were any. */
HIDDEN bool __pages_purge(void);

/* The block is zeroed if CAN_RETURN_MEMORY. These two return null if there is no memory. */
HIDDEN void *__huge_allocate(size_t size, size_t alignment);
HIDDEN void *__huge_resize(struct segment *segment, size_t size);
HIDDEN void __huge_free(struct segment *segment);
