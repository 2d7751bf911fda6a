/* Random work on one kind of heap, over regions of many sizes; or, given a second argument, a
 * double free. */
#include "blocks.h"
#include <quern/heap.h>
#include <stdint.h>
#include <string.h>

enum { SLOTS = 300, POOL_BLOCK = 200, GUARD = 0xa5 };

static unsigned char memory[1 << 18];

struct slot {
  unsigned char *block;
  size_t size;
};

static void exercise(struct quern_heap *heap, unsigned long long *random) {
  struct slot slots[SLOTS] = {0};
  struct quern_heap_statistics fresh = quern_heap_statistics(heap), now;
  size_t requested = 0;
  for (int step = 0; step < 3000 + SLOTS; step++) {
    size_t index = step < 3000 ? below(random, SLOTS) : step - 3000u;
    struct slot *slot = &slots[index];
    now = quern_heap_statistics(heap);
    CHECK(now.requested == requested && now.used >= requested);
    CHECK(now.used + now.largest_free <= now.capacity && now.high_water <= now.capacity);
    CHECK(now.internal_fragmentation >= 0 && now.external_fragmentation <= 1);
    if (slot->block) {
      CHECK(has_stamp(slot->block, slot->size, index));
      quern_heap_free(heap, slot->block, slot->size);
      requested -= slot->size;
      slot->block = NULL;
    } else if (step < 3000) {
      slot->size = any_size(random, 12);
      slot->block = quern_heap_allocate(heap, slot->size);
      CHECK((slot->block != NULL) == (slot->size <= now.largest_free && now.largest_free > 0));
      if (!slot->block) continue;
      CHECK((uintptr_t)slot->block % 16 == 0);
      stamp(slot->block, slot->size, index);
      requested += slot->size;
    }
  }
  now = quern_heap_statistics(heap);
  CHECK(now.used == 0 && now.live_blocks == 0 && now.largest_free == fresh.largest_free);
  CHECK(!quern_heap_allocate(heap, SIZE_MAX) && quern_heap_allocate(heap, fresh.largest_free));
  quern_heap_reset(heap);
  CHECK(quern_heap_statistics(heap).largest_free == fresh.largest_free);
}

/* Only some sizes are one buddy block, so this looks for such a region. */
static void check_merges_into_one(enum quern_heap_kind kind, unsigned long long *random) {
  for (size_t size = 30000;; size += 16) {
    struct quern_heap *heap = quern_heap_create(kind, memory, size, 0);
    if (quern_heap_statistics(heap).external_fragmentation > 0) continue;
    exercise(heap, random);
    return;
  }
}

int main(int count, char **arguments) {
  enum quern_heap_kind kind = atoi(arguments[1]);
  unsigned long long random = 1;
  if (count > 2) {
    struct quern_heap *heap = quern_heap_create(kind, memory, sizeof memory, POOL_BLOCK);
    quern_heap_allocate(heap, 100);
    void *block = quern_heap_allocate(heap, 50);
    quern_heap_free(heap, block, 50);
    quern_heap_free(heap, block, 50);
    return 0;
  }
  CHECK(!quern_heap_create(kind, memory, 40, POOL_BLOCK));
  for (int round = 0; round < 100; round++) {
    size_t start = 1 + below(&random, 32), size = any_size(&random, 17) + below(&random, 3000);
    memset(memory, GUARD, sizeof memory);
    struct quern_heap *heap = quern_heap_create(kind, memory + start, size, POOL_BLOCK);
    CHECK(heap || size < 1400);
    if (heap) exercise(heap, &random);
    CHECK(has_stamp(memory, start, GUARD) && has_stamp(memory + start + size, 4096, GUARD));
  }
  check_merges_into_one(kind, &random);
}
