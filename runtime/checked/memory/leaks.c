/* Finds the blocks that nothing points to when the program ends. Any aligned word in any writable
 * memory counts as a pointer, to the start of a block or into it. */
#include "objects.h"
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_SHOWN_LEAKS = 20 };

/* Defined if main is checked; then no calls in progress means that it has returned. */
extern PUBLIC __attribute__((weak)) const char __checked_function_main;

/* The blocks that have been reached and are still to be scanned. */
static struct block *unscanned;

static void reach(struct block *block) {
  if (!block || block->is_reached) return;
  block->is_reached = true;
  block->next = unscanned;
  unscanned = block;
}

static void scan(uintptr_t start, uintptr_t end) {
  for (void **word = (void **)align_up(start, sizeof *word); (uintptr_t)(word + 1) <= end; word++) {
    if (*word) reach(live_block_at(*word));
  }
}

static void scan_outside(uintptr_t start, uintptr_t end) {
  __arena_for_each_outside(start, end, scan);
}

#ifdef __wasi__
static bool scan_memory(uintptr_t stack_start) {
  scan_outside(stack_start, __builtin_wasm_memory_size(0) * WASM_PAGE_SIZE);
  return true;
}
#else
/* For a mapping that may be mostly untouched, or longer than its file. */
static void scan_resident(uintptr_t start, uintptr_t end) {
  enum { SMALLEST_PAGE = 4096 };

  for (; start < end; start += UNIT_SIZE) {
    uint8_t pages[UNIT_SIZE / SMALLEST_PAGE] = {0};
    size_t size = MIN(end - start, UNIT_SIZE);
    bool is_known = KERNEL(mincore, start, size, pages) == 0;
    if (!is_known || memchr(pages, 1, sizeof pages)) scan(start, start + size);
  }
}

/* Takes a line of the kernel's list, such as "1000-2000 rw-p". */
static void scan_mapping(char *line, uintptr_t stack_start) {
  enum { LARGE_MAPPING = 64 << 20 };

  uintptr_t start = strtoul(line, &line, 16), end = strtoul(line + 1, &line, 16);
  if (line[1] != 'r' || line[2] != 'w') return;
  if (start <= stack_start && stack_start < end)
    scan_outside(stack_start, end);
  else if (line[4] == 'p' && end - start < LARGE_MAPPING)
    scan_outside(start, end);
  else
    __arena_for_each_outside(start, end, scan_resident);
}

static bool scan_memory(uintptr_t stack_start) {
  long file = KERNEL(openat, AT_FDCWD, "/proc/self/maps", O_RDONLY | O_CLOEXEC);
  if (file < 0) return false;
  char text[1024], line[64];
  size_t length = 0;
  long count;
  while ((count = KERNEL(read, file, text, sizeof text)) > 0) {
    for (long index = 0; index < count; index++) {
      if (length < sizeof line - 1) line[length++] = text[index];
      if (text[index] != '\n') continue;
      line[length] = 0;
      length = 0;
      scan_mapping(line, stack_start);
    }
  }
  KERNEL(close, file);
  return count == 0;
}
#endif

static void scan_frame(void *slot) {
  const struct frame *frame = slot;
  uintptr_t start = (uintptr_t)frame + frame->offset;
  if (frame->life == LIVE) scan(start, start + frame->size);
}

static void reach_if_excused(void *slot) {
  struct block *block = slot;
  if (block->life == LIVE && block->is_excused) reach(block);
}

/* By the trace of their allocation. */
static struct leak {
  size_t bytes, blocks;
} *leaks, total;

static void count_if_leaked(void *slot) {
  const struct block *block = slot;
  if (block->life != LIVE || block->is_reached) return;
  struct leak *leak = &leaks[MIN(block->allocation_trace, __trace_count() - 1)];
  leak->bytes += block->size;
  leak->blocks++;
  total.bytes += block->size;
  total.blocks++;
}

static const char *plural(size_t count) {
  return count == 1 ? "" : "s";
}

static _Noreturn void report_leaks(void) {
  __report_begin("memory leak: %B in %zu block%s", total.bytes, total.blocks, plural(total.blocks));
  for (size_t shown = 0; shown < MOST_SHOWN_LEAKS && total.blocks > 0; shown++) {
    struct leak *largest = NULL;
    for (struct leak *leak = leaks; leak < leaks + __trace_count(); leak++) {
      if (leak->blocks > 0 && (!largest || leak->bytes > largest->bytes)) largest = leak;
    }
    __report_say("%B in %zu block%s, allocated", largest->bytes, largest->blocks,
                 plural(largest->blocks));
    __report_trace(largest - leaks);
    total.blocks -= largest->blocks;
    largest->blocks = 0;
  }
  if (total.blocks > 0) __report_say("and %zu more", total.blocks);
  __report_end();
}

void __check_leaks(const void *stack_top) {
  bool has_returned = &__checked_function_main && call_depth() == 0;
  leaks = __arena_allocate(__trace_count() * sizeof *leaks);
  if (!leaks || !scan_memory((uintptr_t)(has_returned ? stack_top : &has_returned))) return;
  __arena_for_each_slot(FRAME_SPAN, scan_frame);
  __arena_for_each_slot(HEAP_SPAN, reach_if_excused);
  while (unscanned) {
    struct block *block = unscanned;
    unscanned = block->next;
    scan((uintptr_t)bytes_of(block), (uintptr_t)bytes_of(block) + block->size);
  }
  __arena_for_each_slot(HEAP_SPAN, count_if_leaked);
  if (total.blocks == 0) return;
  fflush(NULL);
  report_leaks();
}
