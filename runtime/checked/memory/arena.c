/* The arena starts on a window of the shadow, which holds frames and then heap blocks. Blocks that
 * are huge or that find the window full go beyond it, where they are not tracked. */
#include "arena.h"
#include <sys/mman.h>

/* Forbidden bytes at each end of a span. */
enum { SPAN_MARGIN = 64 };

#define LARGEST_TRACKED_BLOCK (WINDOW_SIZE / 8)

struct unit {
  /* How many units of its span come before it. */
  uint32_t index_in_span;
  uint8_t kind, class;
};

struct region {
  uintptr_t next, end;
};

static struct region frames, heap;
static uintptr_t base;
static size_t unit_count;
static struct unit *units;

static uintptr_t take_units(struct region *region, size_t size) {
  uintptr_t start = __atomic_load_n(&region->next, __ATOMIC_RELAXED);
  do {
    if (size > region->end - start) return 0;
  } while (!__atomic_compare_exchange_n(&region->next, &start, start + size, true, __ATOMIC_RELAXED,
                                        __ATOMIC_RELAXED));
  return start;
}

#ifdef __wasi__
void __arena_map(void) {
  static struct unit all_units[UINT32_MAX / UNIT_SIZE + 1];
  units = all_units;
  unit_count = LENGTH_OF(all_units);
  uintptr_t start = __builtin_wasm_memory_size(0) * WASM_PAGE_SIZE;
  frames = (struct region){start, start + (WINDOW_SIZE - start) / 4 / UNIT_SIZE * UNIT_SIZE};
  heap = (struct region){frames.end, WINDOW_SIZE};
}

void *__arena_allocate(size_t size) {
  long start = KERNEL(mmap, 0, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return is_kernel_error(start) ? NULL : (void *)start;
}

static uintptr_t end_of_spans(void) {
  return __builtin_wasm_memory_size(0) * WASM_PAGE_SIZE;
}

static bool is_own(uintptr_t address) {
  return units[address / UNIT_SIZE].kind != NO_SPAN ||
         (address >= frames.next && address < SHADOW_BASE + WINDOW_SIZE + UNIT_SIZE);
}

void __arena_for_each_outside(uintptr_t start, uintptr_t end,
                              void (*visit)(uintptr_t start, uintptr_t end)) {
  for (uintptr_t next; start < end; start = next) {
    next = MIN(align_up(start + 1, UNIT_SIZE), end);
    if (!is_own(start)) visit(start, next);
  }
}
#else
/* Systems put nothing this low, and it is within the smallest address space that they offer. */
#define ARENA_START (2 * WINDOW_SIZE)
#define ARENA_END (34 * WINDOW_SIZE)

static struct region beyond = {ARENA_START + WINDOW_SIZE, ARENA_END};

void __arena_map(void) {
  base = ARENA_START;
  /* A program at a fixed address needs the window's start for its variables. */
  frames = (struct region){base + WINDOW_SIZE / 16, base + WINDOW_SIZE / 4};
  heap = (struct region){frames.end, base + WINDOW_SIZE};
  unit_count = (ARENA_END - ARENA_START) / UNIT_SIZE;
  units = __arena_allocate(unit_count * sizeof *units);
  if (!units || !map_at(frames.next, heap.end - frames.next))
    GIVE_UP("there is no address space for the heap");
  /* A small program should not pay for clearing huge pages. */
  size_t small = 2 << 20, rest = heap.end - heap.next - small;
  KERNEL(madvise, heap.next + small, rest, MADV_HUGEPAGE);
  KERNEL(madvise, shadow_of((void *)(heap.next + small)), rest, MADV_HUGEPAGE);
}

void *__arena_allocate(size_t size) {
  size = align_up(size, UNIT_SIZE);
  uintptr_t start = take_units(&beyond, size);
  return start && map_at(start, size) ? (void *)start : NULL;
}

static uintptr_t end_of_spans(void) {
  return beyond.next;
}

void __arena_for_each_outside(uintptr_t start, uintptr_t end,
                              void (*visit)(uintptr_t start, uintptr_t end)) {
  struct region own[] = {{SHADOW_BASE - UNIT_SIZE, SHADOW_BASE + WINDOW_SIZE + UNIT_SIZE},
                         {ARENA_START, beyond.next}};
  for (size_t index = 0; index < LENGTH_OF(own); index++) {
    if (start < MIN(end, own[index].next)) visit(start, MIN(end, own[index].next));
    start = MAX(start, own[index].end);
  }
  if (start < end) visit(start, end);
}
#endif

static char *take_span(enum span_kind kind, size_t size) {
  while (kind == FRAME_SPAN || size <= LARGEST_TRACKED_BLOCK) {
    uintptr_t start = take_units(kind == FRAME_SPAN ? &frames : &heap, size);
    if (start == 0) break;
    if (__shadow_claim(start, size)) return (char *)start;
  }
  return kind == FRAME_SPAN ? NULL : __arena_allocate(size);
}

static size_t span_size(unsigned class) {
  return align_up(class_size(class) + 2 * SPAN_MARGIN, UNIT_SIZE);
}

static uint32_t slots_in_span(unsigned class) {
  return (span_size(class) - 2 * SPAN_MARGIN) / class_size(class);
}

void *__arena_take(struct supply *supply, enum span_kind kind, unsigned class) {
  if (supply->next == supply->end) {
    size_t size = span_size(class);
    char *span = take_span(kind, size);
    if (!span) return NULL;
    struct unit *first = &units[((uintptr_t)span - base) / UNIT_SIZE];
    for (size_t index = 0; index < size / UNIT_SIZE; index++)
      first[index] = (struct unit){index, kind, class};
    mark(span, size, FORBIDDEN);
    supply->next = span + SPAN_MARGIN;
    supply->end = supply->next + slots_in_span(class) * class_size(class);
  }
  supply->next += class_size(class);
  return supply->next - class_size(class);
}

struct slot __arena_find(const void *address) {
  size_t number = ((uintptr_t)address - base) / UNIT_SIZE;
  if (number >= unit_count || units[number].kind == NO_SPAN) return (struct slot){0};
  struct unit unit = units[number];
  char *span = (char *)(base + (number - unit.index_in_span) * UNIT_SIZE);
  size_t size = class_size(unit.class), offset = (const char *)address - span;
  size_t index = 0;
  /* Larger slots have a span each. */
  if (size < UNIT_SIZE && offset >= SPAN_MARGIN) {
    index = (uint32_t)(offset - SPAN_MARGIN) / (uint32_t)size;
    if ((index + 1) * size + 2 * SPAN_MARGIN > span_size(unit.class)) index--;
  }
  return (struct slot){span + SPAN_MARGIN + index * size, size, unit.kind, index == 0};
}

void __arena_for_each_slot(enum span_kind kind, void (*visit)(void *slot)) {
  for (uintptr_t span = base; span < end_of_spans(); span += UNIT_SIZE) {
    struct unit unit = units[(span - base) / UNIT_SIZE];
    if (unit.kind != kind || unit.index_in_span != 0) continue;
    for (size_t index = 0; index < slots_in_span(unit.class); index++)
      visit((char *)span + SPAN_MARGIN + index * class_size(unit.class));
  }
}
