/* Segments, pages and huge blocks. Freed units stay resident for reuse, since the kernel is slow to
 * supply new ones, but only up to two bounds: one on idle memory, and a tighter one that holds
 * whenever the process is about to be larger than it has ever been. */
#include "heap/pages.h"
#include "internal/lock.h"
#include "internal/syscall.h"
#include <string.h>
#include <sys/mman.h>

#ifdef __wasm__
#define MAPPING_FLAGS MAP_UNINITIALIZED
#else
#define MAPPING_FLAGS 0
#endif

enum unit_state { ABSENT, IN_USE, IDLE };

enum {
  TABLE_UNITS = (sizeof(struct segment) + UNIT_SIZE - 1) / UNIT_SIZE,
  HUGE_HEADER_SIZE = 2 * UNIT_SIZE,
  /* Of each order. */
  RUNS_TO_TRY = 8,
  /* Idle units may be this many, plus as many as are in use. */
  IDLE_UNITS = (32 << 20) / UNIT_SIZE,
  /* At a new peak they may be this many, plus an eighth. */
  IDLE_UNITS_AT_PEAK = (1 << 20) / UNIT_SIZE,
};

_Static_assert(offsetof(struct segment, link) <= HUGE_HEADER_SIZE, "a huge block follows `units`");

unsigned __segment_bits[SEGMENT_SLOTS / 32];
int __pages_lock;

static struct buddy_lists free_pages;
static struct link *segments;
static size_t units_in_use, idle_units, peak_units;

static void mark_segment(struct segment *segment, bool exists) {
  uintptr_t slot = (uintptr_t)segment / SEGMENT_SIZE;
  if (exists)
    __atomic_fetch_or(&__segment_bits[slot / 32], 1u << slot % 32, __ATOMIC_RELAXED);
  else
    __atomic_fetch_and(&__segment_bits[slot / 32], ~(1u << slot % 32), __ATOMIC_RELAXED);
}

/* Maps `size` bytes at a segment's place, such that the next place is a multiple of `alignment`. */
static struct segment *map_segment(size_t size, size_t alignment) {
  size_t slack = MAX(alignment, SEGMENT_SIZE);
  if (size + slack < size) return NULL;
  uintptr_t mapping = KERNEL(mmap, 0, size + slack, PROT_READ | PROT_WRITE,
                             MAP_PRIVATE | MAP_ANONYMOUS | MAPPING_FLAGS, -1, 0);
  if (is_kernel_error(mapping)) return NULL;
  uintptr_t start = align_up(mapping + SEGMENT_SIZE, slack) - SEGMENT_SIZE;
  if (start > mapping) KERNEL(munmap, (void *)mapping, start - mapping);
  KERNEL(munmap, (void *)(start + size), mapping + slack - start);
  mark_segment((struct segment *)start, true);
  return (struct segment *)start;
}

static void unmap_segment(struct segment *segment, size_t size) {
  mark_segment(segment, false);
  KERNEL(munmap, segment, size);
}

static bool add_segment(void) {
  struct segment *segment = map_segment(SEGMENT_SIZE, 0);
  if (!segment) return false;
  if (!CAN_RETURN_MEMORY) memset(segment, 0, sizeof *segment);
  if (!free_pages.step) __buddy_initialize_lists(&free_pages, BINARY_STEP);
  segment->buddy = (struct buddy){&free_pages, SEGMENT_UNITS, segment->tags, (char *)segment->pages,
                                  sizeof(struct page)};
  __buddy_release(&segment->buddy, TABLE_UNITS, SEGMENT_UNITS - TABLE_UNITS);
  list_push(&segments, &segment->link);
  return true;
}

/* Gives back idle units, from the segment's end down, until only `allowed` are left in all. */
static void purge_segment(struct segment *segment, size_t allowed) {
  /* Where the system's pages are larger than units, only whole ones can go. */
  size_t step = MAX(__process.page_size / UNIT_SIZE, 1);
  for (size_t end = SEGMENT_UNITS; end > TABLE_UNITS && idle_units > allowed; end--) {
    if (segment->states[end - 1] != IDLE) continue;
    size_t start = end - 1;
    while (segment->states[start - 1] == IDLE) start--;
    size_t first = align_up(start, step), last = end & -step;
    char *memory = (char *)segment + first * UNIT_SIZE;
    if (first < last && KERNEL(madvise, memory, (last - first) * UNIT_SIZE, MADV_DONTNEED) == 0) {
      for (size_t unit = first; unit < last; unit++) segment->states[unit] = ABSENT;
      idle_units -= last - first;
    }
    end = start + 1;
  }
}

static void remove_segment(struct segment *segment) {
  for (size_t unit = TABLE_UNITS; unit < SEGMENT_UNITS; unit++)
    idle_units -= segment->states[unit] == IDLE;
  __buddy_claim(&segment->buddy, TABLE_UNITS, SEGMENT_UNITS - TABLE_UNITS);
  list_remove(&segment->link);
  unmap_segment(segment, SEGMENT_SIZE);
}

static void purge(size_t allowed) {
  for (struct link *link = segments, *next; link && (idle_units > allowed || allowed == 0);
       link = next) {
    struct segment *segment = segment_of(link);
    next = link->next;
    if (segment->units_in_use == 0)
      remove_segment(segment);
    else if (CAN_RETURN_MEMORY)
      purge_segment(segment, allowed);
  }
}

/* Returns whether all the units were absent, and so read as zero. */
static bool occupy(struct segment *segment, size_t start, size_t count) {
  size_t reused = 0;
  for (size_t unit = start; unit < start + count; unit++) {
    reused += segment->states[unit] == IDLE;
    segment->states[unit] = IN_USE;
  }
  idle_units -= reused;
  units_in_use += count;
  segment->units_in_use += count;
  if (CAN_RETURN_MEMORY && units_in_use + idle_units > peak_units) {
    size_t allowed = IDLE_UNITS_AT_PEAK + units_in_use / 8;
    size_t idle_before = idle_units;
    if (idle_units > allowed) purge(allowed - allowed / 4);
    /* Each purge raises the bar, or a program that needs the slack would fault it in for ever. */
    peak_units = MAX(peak_units + (idle_before - idle_units) / 2, units_in_use + idle_units);
  }
  return reused == 0;
}

static void vacate(struct segment *segment, size_t start, size_t count) {
  for (size_t unit = start; unit < start + count; unit++) segment->states[unit] = IDLE;
  __buddy_release(&segment->buddy, start, count);
  idle_units += count;
  units_in_use -= count;
  segment->units_in_use -= count;
  size_t allowed = IDLE_UNITS + units_in_use;
  if (CAN_RETURN_MEMORY && idle_units > allowed) purge(allowed / 2);
}

/* A binary buddy block is aligned to its size. */
static struct page *find_block(size_t units) {
  return (struct page *)__buddy_find(&free_pages, __buddy_order(&free_pages, units));
}

/* The tightest run among those near to hand. Taking only whole blocks of the next power of two
 * would leave over half the heap idle under blocks of mixed sizes. */
static struct page *find_run(size_t units) {
  struct page *best = NULL;
  size_t best_length = SIZE_MAX;
  /* Any run that is long enough has in it a block of more than a quarter of the size. */
  unsigned order = __buddy_order(&free_pages, units / 4 + 1);
  for (; free_pages.sizes[order] <= MIN(best_length, SEGMENT_UNITS); order++) {
    struct link *link = free_pages.free[order];
    for (int tries = 0; link && tries < RUNS_TO_TRY; tries++, link = link->next) {
      struct segment *segment = segment_of(link);
      size_t start = (struct page *)link - segment->pages;
      size_t length = __buddy_run(&segment->buddy, &start);
      if (length >= units && length <= units + units / 4) return &segment->pages[start];
      if (length > units && length < best_length)
        best = &segment->pages[start], best_length = length;
    }
  }
  return best;
}

static struct page *find_page(size_t units, size_t alignment) {
  if (!segments) return NULL;
  if (alignment > UNIT_SIZE || units <= 2) return find_block(MAX(units, alignment / UNIT_SIZE));
  return find_run(units);
}

struct page *__page_allocate(size_t units, size_t alignment, bool *is_zero) {
  HOLD_LOCK(&__pages_lock);
  struct page *page = find_page(units, alignment);
  if (!page && add_segment()) page = find_page(units, alignment);
  if (!page) return NULL;
  struct segment *segment = segment_of(page);
  __buddy_claim(&segment->buddy, page - segment->pages, units);
  page->units = units;
  *is_zero = occupy(segment, page - segment->pages, units);
  return page;
}

void __page_free(struct page *page) {
  HOLD_LOCK(&__pages_lock);
  struct segment *segment = segment_of(page);
  size_t units = page->units;
  page->units = 0;
  vacate(segment, page - segment->pages, units);
}

bool __page_resize(struct page *page, size_t units) {
  size_t old_units = page->units;
  if (units == old_units) return true;
  HOLD_LOCK(&__pages_lock);
  struct segment *segment = segment_of(page);
  size_t start = page - segment->pages;
  if (units < old_units)
    vacate(segment, start + units, old_units - units);
  else if (__buddy_claim(&segment->buddy, start + old_units, units - old_units))
    occupy(segment, start + old_units, units - old_units);
  else
    return false;
  page->units = units;
  return true;
}

bool __pages_purge(void) {
  HOLD_LOCK(&__pages_lock);
  size_t before = idle_units;
  purge(0);
  return idle_units < before;
}

void *__huge_allocate(size_t size, size_t alignment) {
  size_t offset = MIN(MAX(alignment, HUGE_HEADER_SIZE), SEGMENT_SIZE);
  size_t mapping_size = align_up(offset + size, __process.page_size);
  /* Idle pages are of no use to this block, so they would only add to the peak. */
  __pages_purge();
  struct segment *segment = map_segment(mapping_size, alignment);
  if (!segment) return NULL;
  if (!CAN_RETURN_MEMORY) memset(segment->units, 0, sizeof segment->units);
  segment->huge_mapping_size = mapping_size;
  return segment->huge_block = (char *)segment + offset;
}

/* The kernel moves the block by its page tables, so nothing is copied. */
void *__huge_resize(struct segment *segment, size_t size) {
  size_t offset = segment->huge_block - (char *)segment, old_size = segment->huge_mapping_size;
  size_t new_size = align_up(offset + size, __process.page_size);
  if (new_size != old_size &&
      is_kernel_error(KERNEL(mremap, segment, old_size, new_size, MAPPING_FLAGS, NULL))) {
    struct segment *target = map_segment(new_size, 0);
    if (!target) return NULL;
    /* Another thread may map the old place as soon as it is empty. */
    mark_segment(segment, false);
    if (is_kernel_error(KERNEL(mremap, segment, old_size, new_size,
                               MREMAP_MAYMOVE | MREMAP_FIXED | MAPPING_FLAGS, target))) {
      mark_segment(segment, true);
      unmap_segment(target, new_size);
      return NULL;
    }
    segment = target;
  }
  segment->huge_mapping_size = new_size;
  return segment->huge_block = (char *)segment + offset;
}

void __huge_free(struct segment *segment) {
  unmap_segment(segment, segment->huge_mapping_size);
}
