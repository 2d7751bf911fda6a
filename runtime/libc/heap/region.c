/* <quern/heap.h>: five ways to manage a fixed region, as rows of one table. What is common, the
 * checks and the counting, is done once around them. Sizes here are multiples of the alignment. */
#include "heap/buddy.h"
#include "heap/pool.h"
#include <quern/heap.h>
#include <string.h>

/* A free space of a first-fit heap. They are listed in order of address. */
struct hole {
  struct hole *next;
  size_t size;
};

struct quern_heap {
  const struct policy *policy;
  char *start, *end;
  size_t requested, used, live_blocks, high_water;

  union {
    char *arena_top;

    struct {
      struct pool pool;
      size_t block_size;
    };

    struct hole *holes;
    struct buddy buddy;
  };
};

struct policy {
  void (*reset)(struct quern_heap *);
  /* These two keep `used`. The second returns false if it can tell that the block is not in use. */
  void *(*allocate)(struct quern_heap *, size_t size);
  bool (*release)(struct quern_heap *, char *block, size_t size);
  size_t (*largest_free)(const struct quern_heap *);
};

static size_t capacity(const struct quern_heap *heap) {
  return heap->end - heap->start;
}

static void arena_reset(struct quern_heap *heap) {
  heap->arena_top = heap->start;
}

static size_t arena_largest_free(const struct quern_heap *heap) {
  return heap->end - heap->arena_top;
}

static void *arena_allocate(struct quern_heap *heap, size_t size) {
  if (size > arena_largest_free(heap)) return NULL;
  heap->used += size;
  heap->arena_top += size;
  return heap->arena_top - size;
}

static bool arena_release(struct quern_heap *heap, char *block, size_t size) {
  if (block + size > heap->arena_top) return false;
  if (block + size == heap->arena_top) heap->arena_top = block;
  if (heap->live_blocks == 1) arena_reset(heap);
  heap->used -= size;
  return true;
}

/* A constant will do for a key: these heaps guard against mistakes only. */
static uint64_t pool_mark(const struct free_block *block) {
  return free_mark(block, 0x9e3779b97f4a7c15);
}

static void pool_reset(struct quern_heap *heap) {
  heap->pool = pool_over(heap->start, capacity(heap), heap->block_size);
}

static size_t pool_largest_free(const struct quern_heap *heap) {
  return pool_is_exhausted(&heap->pool) ? 0 : heap->block_size;
}

static void *pool_allocate(struct quern_heap *heap, size_t size) {
  if (size > pool_largest_free(heap)) return NULL;
  struct free_block *block = pool_take(&heap->pool, heap->block_size);
  block->mark = 0;
  heap->used += heap->block_size;
  return block;
}

static bool pool_release(struct quern_heap *heap, char *address, size_t size) {
  struct free_block *block = (struct free_block *)address;
  bool is_block = (address - heap->start) % heap->block_size == 0 && address < heap->pool.fresh;
  if (!is_block || size > heap->block_size || block->mark == pool_mark(block)) return false;
  block->mark = pool_mark(block);
  pool_give(&heap->pool, block);
  heap->used -= heap->block_size;
  return true;
}

static void first_fit_reset(struct quern_heap *heap) {
  heap->holes = (struct hole *)heap->start;
  *heap->holes = (struct hole){NULL, capacity(heap)};
}

static size_t first_fit_largest_free(const struct quern_heap *heap) {
  size_t largest = 0;
  for (struct hole *hole = heap->holes; hole; hole = hole->next) largest = MAX(largest, hole->size);
  return largest;
}

static void *first_fit_allocate(struct quern_heap *heap, size_t size) {
  struct hole **link = &heap->holes;
  while (*link && (*link)->size < size) link = &(*link)->next;
  struct hole *hole = *link;
  if (!hole) return NULL;
  *link = hole->next;
  if (hole->size > size) {
    *link = (struct hole *)((char *)hole + size);
    **link = (struct hole){hole->next, hole->size - size};
  }
  heap->used += size;
  return hole;
}

static char *hole_end(struct hole *hole) {
  return (char *)hole + hole->size;
}

static void merge_with_next(struct hole *hole) {
  struct hole *next = hole->next;
  if (hole_end(hole) == (char *)next) *hole = (struct hole){next->next, hole->size + next->size};
}

static bool first_fit_release(struct quern_heap *heap, char *block, size_t size) {
  struct hole *before = NULL, *after = heap->holes, *hole = (struct hole *)block;
  for (; after && after < hole; after = after->next) before = after;
  if ((before && hole_end(before) > block) || (after && block + size > (char *)after)) return false;
  *hole = (struct hole){after, size};
  *(before ? &before->next : &heap->holes) = hole;
  merge_with_next(hole);
  if (before) merge_with_next(before);
  heap->used -= size;
  return true;
}

/* The tag of a block in use is this plus its order. */
enum { TAKEN = 128 };

/* Takes the lists, and a tag for each unit, from the front of the heap's space. */
static bool buddy_make_records(struct quern_heap *heap, unsigned step) {
  struct buddy_lists *lists = (struct buddy_lists *)heap->start;
  size_t lists_size = align_up(sizeof *lists, HEAP_ALIGNMENT);
  if (capacity(heap) < lists_size + 2 * HEAP_ALIGNMENT) return false;
  size_t units = (capacity(heap) - lists_size) / (HEAP_ALIGNMENT + 1);
  unsigned char *tags = (unsigned char *)heap->start + lists_size;
  heap->start = heap->end - units * HEAP_ALIGNMENT;
  heap->buddy = (struct buddy){lists, units, tags, heap->start, HEAP_ALIGNMENT};
  lists->step = step;
  return true;
}

static void buddy_reset(struct quern_heap *heap) {
  struct buddy *buddy = &heap->buddy;
  __buddy_initialize_lists(buddy->lists, buddy->lists->step);
  memset(buddy->tags, 0, buddy->units);
  __buddy_release(buddy, 0, buddy->units);
}

static size_t buddy_largest_free(const struct quern_heap *heap) {
  const struct buddy_lists *lists = heap->buddy.lists;
  for (unsigned order = BUDDY_ORDERS; order-- > 0;) {
    if (lists->free[order]) return lists->sizes[order] * HEAP_ALIGNMENT;
  }
  return 0;
}

static void *buddy_allocate(struct quern_heap *heap, size_t size) {
  struct buddy *buddy = &heap->buddy;
  unsigned order = __buddy_order(buddy->lists, size / HEAP_ALIGNMENT);
  struct link *block = __buddy_find(buddy->lists, order);
  if (!block) return NULL;
  size_t unit = buddy_unit_of(buddy, block), units = buddy->lists->sizes[order];
  __buddy_claim(buddy, unit, units);
  buddy->tags[unit] = TAKEN + order;
  heap->used += units * HEAP_ALIGNMENT;
  return block;
}

static bool buddy_release(struct quern_heap *heap, char *block, size_t size) {
  struct buddy *buddy = &heap->buddy;
  unsigned order = __buddy_order(buddy->lists, size / HEAP_ALIGNMENT);
  size_t unit = buddy_unit_of(buddy, (struct link *)block);
  if (buddy->tags[unit] != TAKEN + order) return false;
  buddy->tags[unit] = 0;
  __buddy_release(buddy, unit, buddy->lists->sizes[order]);
  heap->used -= buddy->lists->sizes[order] * HEAP_ALIGNMENT;
  return true;
}

static const struct policy policies[] = {
    [QUERN_HEAP_ARENA] = {arena_reset, arena_allocate, arena_release, arena_largest_free},
    [QUERN_HEAP_POOL] = {pool_reset, pool_allocate, pool_release, pool_largest_free},
    [QUERN_HEAP_FIRST_FIT] = {first_fit_reset, first_fit_allocate, first_fit_release,
                              first_fit_largest_free},
    [QUERN_HEAP_BINARY_BUDDY] = {buddy_reset, buddy_allocate, buddy_release, buddy_largest_free},
    [QUERN_HEAP_FIBONACCI_BUDDY] = {buddy_reset, buddy_allocate, buddy_release, buddy_largest_free},
};

static size_t rounded(size_t size) {
  return align_up(MAX(size, 1), HEAP_ALIGNMENT);
}

struct quern_heap *quern_heap_create(enum quern_heap_kind kind, void *region, size_t size,
                                     size_t block_size) {
  struct quern_heap *heap = (struct quern_heap *)align_up((uintptr_t)region, HEAP_ALIGNMENT);
  uintptr_t start = align_up((uintptr_t)heap + sizeof *heap, HEAP_ALIGNMENT);
  uintptr_t end = ((uintptr_t)region + size) & -(uintptr_t)HEAP_ALIGNMENT;
  if (!region || (unsigned)kind >= LENGTH_OF(policies) || end <= start) return NULL;
  *heap =
      (struct quern_heap){.policy = &policies[kind], .start = (char *)start, .end = (char *)end};
  if (kind == QUERN_HEAP_POOL) {
    if (block_size > capacity(heap)) return NULL;
    heap->block_size = rounded(block_size);
  } else if (heap->policy->reset == buddy_reset) {
    unsigned step = kind == QUERN_HEAP_BINARY_BUDDY ? BINARY_STEP : FIBONACCI_STEP;
    if (!buddy_make_records(heap, step)) return NULL;
  }
  quern_heap_reset(heap);
  return heap;
}

void quern_heap_reset(struct quern_heap *heap) {
  heap->requested = heap->used = heap->live_blocks = heap->high_water = 0;
  heap->policy->reset(heap);
}

void *quern_heap_allocate(struct quern_heap *heap, size_t size) {
  size_t used_before = heap->used;
  char *block = size <= capacity(heap) ? heap->policy->allocate(heap, rounded(size)) : NULL;
  if (!block) return NULL;
  heap->requested += size;
  heap->live_blocks++;
  heap->high_water = MAX(heap->high_water, block - heap->start + heap->used - used_before);
  return block;
}

void quern_heap_free(struct quern_heap *heap, void *block, size_t size) {
  if (!block) return;
  size_t offset = (uintptr_t)block - (uintptr_t)heap->start;
  bool is_inside =
      offset < capacity(heap) && offset % HEAP_ALIGNMENT == 0 && size <= capacity(heap) - offset;
  bool is_plausible = is_inside && heap->live_blocks > 0 && size <= heap->requested;
  if (!is_plausible || !heap->policy->release(heap, block, rounded(size))) {
    __die("quern_heap_free: the block is not in use, or has another size");
  }
  heap->requested -= size;
  heap->live_blocks--;
}

struct quern_heap_statistics quern_heap_statistics(const struct quern_heap *heap) {
  size_t largest = heap->policy->largest_free(heap), unused = capacity(heap) - heap->used;
  bool can_fragment = unused > 0 && heap->policy != &policies[QUERN_HEAP_POOL];
  return (struct quern_heap_statistics){
      .capacity = capacity(heap),
      .requested = heap->requested,
      .used = heap->used,
      .largest_free = largest,
      .high_water = heap->high_water,
      .live_blocks = heap->live_blocks,
      .internal_fragmentation = heap->used ? 1 - (double)heap->requested / heap->used : 0,
      .external_fragmentation = can_fragment ? 1 - (double)largest / unused : 0,
  };
}
