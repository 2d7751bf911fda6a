/* Replays the file `trace` on each kind of heap, and prints a line for each: the least region that
 * serves it over the most bytes ever live, the two fragmentations at that peak, and ns per event.
 */
#include "trace.h"
#include <quern/heap.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>

enum { TABLE_SIZE = 1 << 20 };

/* An allocation is its own `origin`; a free names the allocation that it ends. */
static struct step {
  size_t origin, size;
  void *block;
} steps[MAX_EVENTS];

static size_t count, peak_step, peak_bytes, largest_request;
static struct quern_heap_statistics at_peak;

static void read_trace(void) {
  static struct {
    size_t address, step;
  } table[TABLE_SIZE];

  FILE *file = fopen("trace", "rb");
  size_t live = 0;
  for (struct event event; count < MAX_EVENTS && fread(&event, sizeof event, 1, file) == 1;) {
    size_t slot = event.address / 16 * 2654435761u % TABLE_SIZE;
    while (table[slot].address && table[slot].address != event.address)
      slot = (slot + 1) % TABLE_SIZE;
    if (event.size == 0 && !table[slot].address) continue;
    if (event.size > 0) table[slot].address = event.address, table[slot].step = count;
    steps[count] = (struct step){table[slot].step, event.size, NULL};
    live += event.size > 0 ? event.size : -steps[table[slot].step].size;
    if (live > peak_bytes) peak_bytes = live, peak_step = count;
    if (event.size > largest_request) largest_request = event.size;
    count++;
  }
}

static bool replay(struct quern_heap *heap) {
  for (size_t index = 0; index < count; index++) {
    struct step *origin = &steps[steps[index].origin];
    if (origin != &steps[index])
      quern_heap_free(heap, origin->block, origin->size);
    else if (!(origin->block = quern_heap_allocate(heap, origin->size)))
      return false;
    if (index == peak_step) at_peak = quern_heap_statistics(heap);
  }
  return true;
}

/* The time is that of a second run, when the memory is resident. Negative if the trace fails. */
static double nanoseconds_in(enum quern_heap_kind kind, size_t size, bool is_timed) {
  void *region =
      mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (region == MAP_FAILED) perror("mmap"), exit(1);
  struct quern_heap *heap = quern_heap_create(kind, region, size, largest_request);
  double time = heap && replay(heap) ? 0 : -1;
  if (time == 0 && is_timed) {
    quern_heap_reset(heap);
    clock_t start = clock();
    replay(heap);
    time = (double)(clock() - start) * 1e9 / CLOCKS_PER_SEC / count;
  }
  munmap(region, size);
  return time;
}

int main(void) {
  read_trace();
  for (int kind = QUERN_HEAP_ARENA; kind <= QUERN_HEAP_FIBONACCI_BUDDY; kind++) {
    size_t too_small = peak_bytes, enough = peak_bytes * 2;
    for (; nanoseconds_in(kind, enough, false) < 0; enough *= 2) too_small = enough;
    while (enough - too_small > enough / 100) {
      size_t middle = too_small + (enough - too_small) / 2;
      *(nanoseconds_in(kind, middle, false) < 0 ? &too_small : &enough) = middle;
    }
    double time = nanoseconds_in(kind, enough, true);
    printf("%g %g %g %g\n", (double)enough / peak_bytes, at_peak.internal_fragmentation,
           at_peak.external_fragmentation, time);
  }
}
