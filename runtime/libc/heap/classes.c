#include "heap/classes.h"
#include "internal/lock.h"
#include <string.h>

enum {
  CACHE_BYTES = 32 << 10,
  MIN_CACHE_BLOCKS = 2,
  MAX_CACHE_BLOCKS = 256,
  MIN_PAGE_UNITS = 2,
  CACHE_LINE = 64,
};

struct size_class __size_classes[CLASS_COUNT];
unsigned char __class_of_size[MAX_SMALL_SIZE / HEAP_ALIGNMENT + 1];
uint64_t __free_key;

/* A line each, so that threads working on different classes do not slow each other. */
static struct shared_class {
  _Alignas(CACHE_LINE) int lock;
  /* The pages that have blocks to give. */
  struct link *open_pages;
} shared[CLASS_COUNT];

static int start_lock;

void __die_of_invalid_pointer(void) {
  __die("free or realloc of a pointer that is not in use: invalid, or freed already");
}

static void lock_all(void) {
  __lock(&start_lock);
  for (unsigned class = 1; class < CLASS_COUNT; class ++) __lock(&shared[class].lock);
  __lock(&__pages_lock);
}

/* In a child, the blocks in other threads' caches are lost, like all else that they held. */
static void unlock_all(bool is_child) {
  (void)is_child;
  __unlock(&__pages_lock);
  for (unsigned class = 1; class < CLASS_COUNT; class ++) __unlock(&shared[class].lock);
  __unlock(&start_lock);
}

/* A power of two suits the buddy system; take the least that wastes at most a sixteenth. */
static unsigned page_units_for(unsigned size) {
  unsigned units = MIN_PAGE_UNITS;
  while (units * UNIT_SIZE % size > units * UNIT_SIZE / 16) units *= 2;
  return units;
}

void __classes_initialize(void) {
  HOLD_LOCK(&start_lock);
  if (__free_key) return;
  if (HAS_THREADS) {
    __process.heap_before_fork = lock_all;
    __process.heap_after_fork = unlock_all;
  }
  unsigned size = 0, step = HEAP_ALIGNMENT;
  __class_of_size[0] = 1;
  for (unsigned class = 1; class < CLASS_COUNT; class ++) {
    if (size == 16 * step) step *= 2;
    memset(&__class_of_size[size / HEAP_ALIGNMENT + 1], class, step / HEAP_ALIGNMENT);
    size += step;
    unsigned limit = MIN(MAX(CACHE_BYTES / size, MIN_CACHE_BLOCKS), MAX_CACHE_BLOCKS);
    __size_classes[class] =
        (struct size_class){UINT64_MAX / size + 1, size, limit, page_units_for(size)};
  }
  __free_key = ~__process.heap_key | 1;
}

static void label_units(struct page *page, unsigned class) {
  struct segment *segment = segment_of(page);
  struct unit *units = &segment->units[page - segment->pages];
  for (unsigned index = 0; index < page->units; index++) units[index] = (struct unit){class, index};
}

static bool open_page(unsigned class) {
  const struct size_class *about = &__size_classes[class];
  bool is_zero;
  struct page *page = __page_allocate(about->page_units, 0, &is_zero);
  if (!page) return false;
  label_units(page, class);
  page->pool = pool_over(page_start(page), about->page_units * UNIT_SIZE, about->size);
  page->blocks_out = 0;
  list_push(&shared[class].open_pages, &page->link);
  return true;
}

unsigned __class_take(unsigned class, unsigned wanted, struct free_block **list) {
  struct shared_class *pages = &shared[class];
  size_t size = __size_classes[class].size;
  uint64_t key = __free_key;
  unsigned count = 0;
  HOLD_LOCK(&pages->lock);
  while (count < wanted && (pages->open_pages || (count == 0 && open_page(class)))) {
    struct page *page = (struct page *)pages->open_pages;
    struct pool pool = page->pool;
    unsigned before = count;
    for (; count < wanted && !pool_is_exhausted(&pool); count++) {
      struct free_block *block = pool_take(&pool, size);
      block->mark = free_mark(block, key);
      *list = block;
      list = &block->next;
    }
    page->pool = pool;
    page->blocks_out += count - before;
    if (pool_is_exhausted(&pool)) list_remove(&page->link);
  }
  *list = NULL;
  return count;
}

void __class_give(unsigned class, struct free_block *list) {
  struct shared_class *pages = &shared[class];
  HOLD_LOCK(&pages->lock);
  for (struct free_block *block = list, *next; block; block = next) {
    next = block->next;
    struct segment *segment = segment_of(block);
    size_t unit = unit_index(segment, block);
    struct page *page = &segment->pages[unit - segment->units[unit].index_in_page];
    if ((char *)block >= page->pool.fresh) __die_of_invalid_pointer();
    if (pool_is_exhausted(&page->pool)) list_push(&pages->open_pages, &page->link);
    pool_give(&page->pool, block);
    if (--page->blocks_out == 0) {
      list_remove(&page->link);
      label_units(page, 0);
      __page_free(page);
    }
  }
}
