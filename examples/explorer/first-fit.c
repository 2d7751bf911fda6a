/* Blocks come and go in a fixed region. Run it, then
 * try QUERN_HEAP_BINARY_BUDDY or QUERN_HEAP_ARENA. */
#include <quern/heap.h>
#include <stdio.h>
#include <stdlib.h>

enum { SLOTS = 24, STEPS = 160 };

static char region[1 << 16];

int main(void) {
  struct quern_heap *heap =
      quern_heap_create(QUERN_HEAP_FIRST_FIT, region, sizeof region, 0);
  void *blocks[SLOTS] = {0};
  size_t sizes[SLOTS] = {0};
  for (int step = 0; step < STEPS; step++) {
    int slot = rand() % SLOTS;
    quern_heap_free(heap, blocks[slot], sizes[slot]);
    if (step % 4 == 0) {
      sizes[slot] = 300 + rand() % 500;
      blocks[slot] = quern_heap_allocate(heap, sizes[slot]);
    } else {
      sizes[slot] = 40 + rand() % 160;
      blocks[slot] = quern_heap_allocate(heap, sizes[slot]);
    }
  }
  struct quern_heap_statistics s = quern_heap_statistics(heap);
  printf("%zu bytes are live, within %zu\n", s.requested, s.high_water);
  return 0;
}
