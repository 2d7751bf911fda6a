/* Maps the shadow, and hands out its units. */
#include "shadow.h"

/* No window has this number. */
#define NOBODY UINT32_MAX

uint32_t __shadow_owners[WINDOW_SIZE / UNIT_SIZE];

/* A unit at each end lets inline checks add a small offset after they have dropped the high bits.
 */
static bool map_window(void) {
  uintptr_t start = SHADOW_BASE - UNIT_SIZE, size = WINDOW_SIZE + 2 * UNIT_SIZE;
#ifdef __wasi__
  size_t present = __builtin_wasm_memory_size(0);
  return present <= start / WASM_PAGE_SIZE &&
         (size_t)__builtin_wasm_memory_grow(0, (start + size) / WASM_PAGE_SIZE - present) !=
             SIZE_MAX;
#else
  return map_at(start, size);
#endif
}

static void forbid_around(uintptr_t centre) {
  __shadow_reserve(centre - UNIT_SIZE, 2 * UNIT_SIZE);
  memset(shadow_of((void *)centre) - UNIT_SIZE, FORBIDDEN, 2 * UNIT_SIZE);
}

void __shadow_map(void) {
  if (!map_window()) GIVE_UP("there is no address space for the shadow");
  forbid_around(0);
  forbid_around(POISON_ADDRESS);
  memset(shadow_of((void *)-UNIT_SIZE), FORBIDDEN, UNIT_SIZE);
}

static bool give_unit(uintptr_t address, uint32_t owner) {
  uint32_t earlier = 0;
  return __atomic_compare_exchange_n(owner_of(address), &earlier, owner, false, __ATOMIC_RELAXED,
                                     __ATOMIC_RELAXED) ||
         earlier == owner;
}

static size_t units_touched(uintptr_t start, size_t size) {
  return (start % UNIT_SIZE + size + UNIT_SIZE - 1) / UNIT_SIZE;
}

bool __shadow_claim(uintptr_t start, size_t size) {
  for (size_t left = units_touched(start, size); left > 0; left--, start += UNIT_SIZE) {
    if (!give_unit(start, window_number(start))) return false;
  }
  return true;
}

void __shadow_reserve(uintptr_t start, size_t size) {
  for (size_t left = units_touched(start, size); left > 0; left--, start += UNIT_SIZE)
    give_unit(start, NOBODY);
}
