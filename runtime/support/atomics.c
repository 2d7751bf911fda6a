// Atomic operations on objects too large for one instruction. Those of 16 bytes use the CPU's
// double-word compare-and-exchange where there is one, and the rest a table of spin locks.
// Every operation is sequentially consistent, whatever order it is asked for.
#include "support.h"

// The compiler knows these names as built-ins, so they are defined under others.
#define NAMED(symbol) __asm__("__atomic_" #symbol)

enum { LOCK_COUNT = 64 };

static struct {
  _Alignas(64) bool is_held;
} locks[LOCK_COUNT];

static bool *acquire_lock(const void *object) {
  bool *lock = &locks[(uintptr_t)object / 16 % LOCK_COUNT].is_held;
  while (__atomic_test_and_set(lock, __ATOMIC_SEQ_CST)) {
    while (__atomic_load_n(lock, __ATOMIC_RELAXED)) continue;
  }
  return lock;
}

static void release_lock(bool *lock) {
  __atomic_clear(lock, __ATOMIC_SEQ_CST);
}

static bool compare_exchange_locked(size_t size, void *object, void *expected,
                                    const void *desired) {
  bool *lock = acquire_lock(object);
  bool matches = __builtin_memcmp(object, expected, size) == 0;
  __builtin_memcpy(matches ? object : expected, matches ? desired : object, size);
  release_lock(lock);
  return matches;
}

ROUTINE bool compare_exchange_16(uint128 *, uint128 *, uint128, int, int)
    NAMED(compare_exchange_16);

bool compare_exchange_16(uint128 *object, uint128 *expected, uint128 desired, int, int) {
#ifdef __x86_64__
  uint64_t low = (uint64_t)*expected, high = high_half(*expected);
  __asm__ volatile("lock cmpxchg16b %0"
                   : "+m"(*object), "+a"(low), "+d"(high)
                   : "b"((uint64_t)desired), "c"(high_half(desired))
                   : "cc", "memory");
  if (join_halves(high, low) == *expected) return true;
  *expected = join_halves(high, low);
  return false;
#else
  return compare_exchange_locked(16, object, expected, &desired);
#endif
}

#define UPDATE_16(name, result)                                                \
  ROUTINE uint128 name##_16(uint128 *, uint128, int) NAMED(name##_16);         \
  uint128 name##_16(uint128 *object, uint128 operand, int order) {             \
    uint128 old = 0;                                                           \
    while (!compare_exchange_16(object, &old, result, order, order)) continue; \
    return old;                                                                \
  }

UPDATE_16(exchange, operand)
UPDATE_16(fetch_add, old + operand)
UPDATE_16(fetch_sub, old - operand)
UPDATE_16(fetch_and, old &operand)
UPDATE_16(fetch_or, old | operand)
UPDATE_16(fetch_xor, old ^ operand)
UPDATE_16(fetch_nand, ~(old &operand))

ROUTINE uint128 load_16(uint128 *, int) NAMED(load_16);

uint128 load_16(uint128 *object, int order) {
  uint128 found = 0;
  compare_exchange_16(object, &found, 0, order, order);
  return found;
}

ROUTINE void store_16(uint128 *, uint128, int) NAMED(store_16);

void store_16(uint128 *object, uint128 value, int order) {
  exchange_16(object, value, order);
}

ROUTINE bool is_lock_free(size_t, const void *) NAMED(is_lock_free);

bool is_lock_free(size_t size, const void *object) {
  return size != 0 && size <= 8 && (size & (size - 1)) == 0 && (uintptr_t)object % size == 0;
}

// Other code may reach a small, aligned object without a lock, so these must do likewise.
static bool has_sized_operations(size_t size, const void *object) {
  return is_lock_free(size, object) || (size == 16 && (uintptr_t)object % 16 == 0);
}

typedef union {
  uint8_t of_1;
  uint16_t of_2;
  uint32_t of_4;
  uint64_t of_8;
  uint128 of_16;
} Sized;

#define COMPARE_EXCHANGE(member)                                                          \
  __atomic_compare_exchange_n(&object->member, &expected->member, desired->member, false, \
                              __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST)

static bool compare_exchange_sized(size_t size, Sized *object, Sized *expected, Sized *desired) {
  switch (size) {
  case 1: return COMPARE_EXCHANGE(of_1);
  case 2: return COMPARE_EXCHANGE(of_2);
  case 4: return COMPARE_EXCHANGE(of_4);
  case 8: return COMPARE_EXCHANGE(of_8);
  default: return compare_exchange_16(&object->of_16, &expected->of_16, desired->of_16, 0, 0);
  }
}

ROUTINE bool compare_exchange(size_t, void *, void *, void *, int, int) NAMED(compare_exchange);

bool compare_exchange(size_t size, void *object, void *expected, void *desired, int, int) {
  if (!has_sized_operations(size, object)) {
    return compare_exchange_locked(size, object, expected, desired);
  }
  Sized found, replacement;
  __builtin_memcpy(&found, expected, size);
  __builtin_memcpy(&replacement, desired, size);
  if (compare_exchange_sized(size, object, &found, &replacement)) return true;
  __builtin_memcpy(expected, &found, size);
  return false;
}

// Stores `value` and fetches `old`, either of which may be null, or the same as the other.
static void transfer(size_t size, void *object, void *value, void *old) {
  if (has_sized_operations(size, object)) {
    Sized found = {.of_16 = 0};
    while (!compare_exchange(size, object, &found, value ? value : &found, 0, 0)) continue;
    if (old) __builtin_memcpy(old, &found, size);
    return;
  }
  bool *lock = acquire_lock(object);
  for (size_t index = 0; index < size; index++) {
    char byte = ((char *)object)[index];
    if (value) ((char *)object)[index] = ((char *)value)[index];
    if (old) ((char *)old)[index] = byte;
  }
  release_lock(lock);
}

ROUTINE void exchange(size_t, void *, void *, void *, int) NAMED(exchange);

void exchange(size_t size, void *object, void *value, void *old, int) {
  transfer(size, object, value, old);
}

ROUTINE void load(size_t, void *, void *, int) NAMED(load);

void load(size_t size, void *object, void *result, int) {
  transfer(size, object, NULL, result);
}

ROUTINE void store(size_t, void *, void *, int) NAMED(store);

void store(size_t size, void *object, void *value, int) {
  transfer(size, object, value, NULL);
}
