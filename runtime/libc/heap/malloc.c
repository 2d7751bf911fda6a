/* malloc and its family. A small block comes from a list in the calling thread's cache, with no
 * lock and no header: its address tells its size. A larger one is a page, or a mapping, of its own.
 */
#include "heap/classes.h"
#include "internal/thread.h"
#include <errno.h>
#include <malloc.h>
#include <string.h>
#include <sys/mman.h>

struct bin {
  struct free_block *blocks;
  /* How many more it may take. */
  size_t room;
};

struct cache {
  struct bin bins[CLASS_COUNT];
};

static void empty_bins(struct cache *cache) {
  for (unsigned class = 1; class < CLASS_COUNT; class ++) {
    if (cache->bins[class].blocks) __class_give(class, cache->bins[class].blocks);
    cache->bins[class] = (struct bin){NULL, __size_classes[class].cache_limit};
  }
}

/* For a block that no cache is to hold. */
static void give_back(unsigned class, struct free_block *block) {
  *block = (struct free_block){NULL, free_mark(block, __free_key)};
  __class_give(class, block);
}

static void release_cache(void) {
  struct cache *cache = thread_self()->heap_cache;
  if (!cache) return;
  thread_self()->heap_cache = NULL;
  empty_bins(cache);
  give_back(class_of(sizeof *cache), (struct free_block *)cache);
}

/* Null if there is no memory for one. */
static struct cache *own_cache(void) {
  struct thread *self = thread_self();
  if (self->heap_cache) return self->heap_cache;
  __classes_initialize();
  if (HAS_THREADS) __process.release_thread_heap = release_cache;
  struct free_block *block;
  if (!__class_take(class_of(sizeof(struct cache)), 1, &block)) return NULL;
  empty_bins(memset(block, 0, sizeof(struct cache)));
  return self->heap_cache = block;
}

static inline void *pop(struct bin *bin) {
  struct free_block *block = bin->blocks;
  bin->blocks = block->next;
  bin->room++;
  block->mark = 0;
  return block;
}

static inline void push(struct bin *bin, struct free_block *block) {
  *block = (struct free_block){bin->blocks, free_mark(block, __free_key)};
  bin->blocks = block;
  bin->room--;
}

static void *allocate_large(size_t size, size_t alignment, bool *is_zero) {
  if (size > PTRDIFF_MAX || !own_cache()) return FAIL_NULL(ENOMEM);
  if (size <= MAX_PAGE_SIZE && alignment <= MAX_PAGE_SIZE) {
    struct page *page = __page_allocate(units_for(MAX(size, 1)), alignment, is_zero);
    return page ? page_start(page) : FAIL_NULL(ENOMEM);
  }
  *is_zero = true;
  void *block = __huge_allocate(size, alignment);
  return block ? block : FAIL_NULL(ENOMEM);
}

static NOINLINE void *allocate_slowly(size_t size) {
  bool is_zero;
  if (size > MAX_SMALL_SIZE) return allocate_large(size, 0, &is_zero);
  struct cache *cache = own_cache();
  if (!cache) return FAIL_NULL(ENOMEM);
  unsigned class = class_of(size);
  struct bin *bin = &cache->bins[class];
  bin->room -= __class_take(class, __size_classes[class].cache_limit / 2, &bin->blocks);
  return bin->blocks ? pop(bin) : FAIL_NULL(ENOMEM);
}

static inline void *allocate(size_t size) {
  struct cache *cache = thread_self()->heap_cache;
  if (LIKELY(size <= MAX_SMALL_SIZE && cache)) {
    struct bin *bin = &cache->bins[class_of(size)];
    if (LIKELY(bin->blocks)) return pop(bin);
  }
  return allocate_slowly(size);
}

/* The class of a block that is in use, or 0 if it is not small. Stops the program if the pointer is
 * outside the heap, inside a small block, or free. */
static inline unsigned checked_class(void *pointer) {
  struct segment *segment = segment_of(pointer);
  if (UNLIKELY(!is_segment(segment))) __die_of_invalid_pointer();
  struct unit *unit = &segment->units[unit_index(segment, pointer)];
  unsigned class = unit->size_class;
  if (UNLIKELY(class == 0)) return 0;
  uint64_t offset = (uintptr_t)pointer % UNIT_SIZE + (uint64_t)unit->index_in_page * UNIT_SIZE;
  uint64_t reciprocal = __size_classes[class].reciprocal;
  if (UNLIKELY(offset * reciprocal >= reciprocal)) __die_of_invalid_pointer();
  struct free_block *block = pointer;
  if (UNLIKELY(block->mark == free_mark(block, __free_key)))
    __die("double free, or use of a freed pointer");
  return class;
}

/* The page of a block that is not small, or null if it is huge. It checks the pointer too. */
static struct page *checked_page(void *pointer) {
  struct segment *segment = segment_of(pointer);
  if (pointer == segment->huge_block) return NULL;
  size_t unit = unit_index(segment, pointer);
  bool could_start_page =
      !segment->huge_block && (uintptr_t)pointer % UNIT_SIZE == 0 && unit < SEGMENT_UNITS;
  if (!could_start_page || segment->pages[unit].units == 0) __die_of_invalid_pointer();
  return &segment->pages[unit];
}

static NOINLINE void release_slowly(void *pointer, unsigned class) {
  if (class == 0) {
    struct page *page = checked_page(pointer);
    return page ? __page_free(page) : __huge_free(segment_of(pointer));
  }
  struct cache *cache = own_cache();
  if (!cache) return give_back(class, pointer);
  struct bin *bin = &cache->bins[class];
  if (bin->room == 0) {
    /* The newer half goes: the walk to the cut stays within blocks that were just touched. */
    struct free_block *first = bin->blocks, *last = first;
    for (bin->room = 1; bin->room < __size_classes[class].cache_limit / 2u; bin->room++)
      last = last->next;
    bin->blocks = last->next;
    last->next = NULL;
    __class_give(class, first);
  }
  push(bin, pointer);
}

static inline void release(void *pointer, unsigned class) {
  struct cache *cache = thread_self()->heap_cache;
  /* Bin 0 never has room. */
  if (LIKELY(cache && cache->bins[class].room))
    push(&cache->bins[class], pointer);
  else
    release_slowly(pointer, class);
}

static size_t large_size(void *pointer) {
  struct page *page = checked_page(pointer);
  struct segment *segment = segment_of(pointer);
  if (page) return (size_t)page->units * UNIT_SIZE;
  return (char *)segment + segment->huge_mapping_size - segment->huge_block;
}

/* Null if the block cannot take that size without being copied. */
static void *resize_large(void *pointer, size_t size) {
  struct page *page = checked_page(pointer);
  if (size <= MAX_SMALL_SIZE || size > PTRDIFF_MAX) return NULL;
  if (!page) return __huge_resize(segment_of(pointer), size);
  return size <= MAX_PAGE_SIZE && __page_resize(page, units_for(size)) ? pointer : NULL;
}

void *malloc(size_t size) {
  return allocate(size);
}

void free(void *pointer) {
  if (pointer) release(pointer, checked_class(pointer));
}

void *calloc(size_t count, size_t element_size) {
  size_t size;
  if (__builtin_mul_overflow(count, element_size, &size)) return FAIL_NULL(ENOMEM);
  bool is_zero = false;
  void *block = size > MAX_SMALL_SIZE ? allocate_large(size, 0, &is_zero) : allocate(size);
  if (!CAN_RETURN_MEMORY && block && size > MAX_SMALL_SIZE) {
    /* This zeroes it without touching what is zero already. */
    madvise(block, size, MADV_DONTNEED);
    return block;
  }
  return block && !is_zero ? memset(block, 0, size) : block;
}

/* As with glibc, a size of zero frees the block. */
void *realloc(void *pointer, size_t size) {
  if (!pointer) return allocate(size);
  unsigned class = checked_class(pointer);
  size_t old_size = class ? __size_classes[class].size : large_size(pointer);
  void *block = NULL;
  if (size > 0) {
    if (class && size <= old_size && size + HEAP_ALIGNMENT > old_size / 2) return pointer;
    if (!class && (block = resize_large(pointer, size))) return block;
    if (!(block = allocate(size))) return size <= old_size ? pointer : NULL;
    memcpy(block, pointer, MIN(size, old_size));
  }
  release(pointer, class);
  return block;
}

void *aligned_alloc(size_t alignment, size_t size) {
  if (alignment == 0 || (alignment & (alignment - 1))) return FAIL_NULL(EINVAL);
  bool is_zero;
  if (size > MAX_SMALL_SIZE || alignment > UNIT_SIZE)
    return allocate_large(size, alignment, &is_zero);
  /* Pages start on a unit, and rounding a multiple of a power of two up to a class keeps it one. */
  return allocate(align_up(MAX(size, 1), alignment));
}

size_t malloc_usable_size(void *pointer) {
  if (!pointer) return 0;
  unsigned class = checked_class(pointer);
  return class ? __size_classes[class].size : large_size(pointer);
}

int malloc_trim(size_t padding) {
  (void)padding;
  release_cache();
  return __pages_purge();
}
