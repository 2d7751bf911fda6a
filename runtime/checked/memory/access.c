/* Where a load, store, copy or fill goes when its shadow is not all zero. */
#include "shadow.h"

/* In unchecked code's way, this many initialised bytes in a row end what a pointer leads to. */
enum { LONGEST_GAP = 32 };

enum { SHORT_RANGE = 64 };

static inline __attribute__((always_inline)) bool is_clean(const uint8_t *shadow, size_t size) {
  if (size > SHORT_RANGE) return shadow[0] == 0 && memcmp(shadow, shadow + 1, size - 1) == 0;
  if (size < 8) return (*(const loose_word *)shadow & ~(UINT64_MAX << size * 8)) == 0;
  uint64_t bits = *(const loose_word *)(shadow + size - 8);
  for (size_t index = 0; index < size - 8; index += 8)
    bits |= *(const loose_word *)(shadow + index);
  return bits == 0;
}

static NOINLINE bool examine_fully(const void *start, size_t size, bool writes,
                                   const struct site *site) {
  size_t length = tracked_length(start, size);
  if (length == 0 && size > 0 && is_nowhere(start))
    __report_access(start, size, writes, start, site);
  const uint8_t *shadow = shadow_of(start);
  if (is_clean(shadow, length)) return true;
  const uint8_t *fault = memchr(shadow, FORBIDDEN, length);
  if (fault) __report_access(start, size, writes, (const char *)start + (fault - shadow), site);
  return false;
}

/* A shadow of zeros means the same whether the memory is tracked or not. */
static inline __attribute__((always_inline)) bool is_short_and_clean(const void *start,
                                                                     size_t size) {
  return size <= SHORT_RANGE && is_clean(shadow_of(start), size);
}

/* Requires it to be accessible, and returns whether all of it is initialised too. */
static inline __attribute__((always_inline)) bool examine(const void *start, size_t size,
                                                          bool writes, const struct site *site) {
  return is_short_and_clean(start, size) || examine_fully(start, size, writes, site);
}

void __require_accessible(const void *start, size_t size, bool writes, const struct site *site) {
  examine(start, size, writes, site);
}

bool __is_initialised(const void *start, size_t size) {
  return examine(start, size, false, NULL);
}

/* Whichever fault comes first is the one reported. */
void __require_initialised(const void *start, size_t size) {
  if (is_short_and_clean(start, size)) return;
  size_t length = tracked_length(start, size);
  if (length > 0 && is_clean(shadow_of(start), length)) return;
  const char *byte = start;
  for (; byte < (const char *)start + length && *shadow_of(byte) != FORBIDDEN; byte++) {
    if (*shadow_of(byte) && __uninitialised_bits(byte, 1)) __report_uninitialised(byte, NULL, NULL);
  }
  examine(start, size, false, NULL);
}

void __shadow_move(const void *target, const void *source, size_t size) {
  size_t length = tracked_length(target, size), known = tracked_length(source, length);
  memmove(shadow_of(target), shadow_of(source), known);
  if (known < length) memset(shadow_of(target) + known, INITIALISED, length - known);
}

PUBLIC void __checked_move(void *target, const void *source, size_t size, const struct site *site) {
  bool is_source_clean = examine(source, size, false, site);
  if (!examine(target, size, true, site) || !is_source_clean) __shadow_move(target, source, size);
}

PUBLIC void __checked_copy(void *target, const void *source, size_t size, const struct site *site) {
  __checked_move(target, source, size, site);
  uintptr_t ahead = (uintptr_t)target - (uintptr_t)source;
  if (ahead != 0 && (ahead < size || -ahead < size))
    REPORT(site, "overlapping copy: of %B from %p to %p", size, source, target);
}

PUBLIC void __checked_fill(void *target, size_t size, const struct site *site) {
  if (!examine(target, size, true, site)) mark(target, size, INITIALISED);
}

PUBLIC void __checked_span(const void *start, size_t size, const struct site *site) {
  examine(start, size, false, site);
}

void __checked_entrusts(const void *start) {
  if (is_short_and_clean(start, LONGEST_GAP)) return;
  const char *byte = start;
  for (size_t gap = 0; gap < LONGEST_GAP && is_tracked(byte);) {
    uint8_t *shadow = shadow_of(byte);
    bool is_whole = (uintptr_t)byte % 8 == 0 && !has_byte(*(uint64_t *)shadow, FORBIDDEN);
    if (!is_whole && *shadow == FORBIDDEN) return;
    size_t step = is_whole ? 8 : 1;
    bool was_clean = is_whole ? *(uint64_t *)shadow == 0 : *shadow == 0;
    if (!was_clean && is_whole)
      *(uint64_t *)shadow = INITIALISED;
    else if (!was_clean)
      *shadow = INITIALISED;
    gap = was_clean ? gap + step : 0;
    byte += step;
  }
}

/* 0xff for each byte that is `byte`, and 0 for the others. */
static inline uint64_t bytes_equal_to(uint64_t word, uint8_t byte) {
  word ^= EVERY_BYTE(byte);
  uint64_t low = EVERY_BYTE(0x7f);
  return (~(((word & low) + low) | word | low) >> 7) * 0xff;
}

static inline uint64_t poisoned_bits(const uint64_t *word) {
  if (!is_tracked(word)) return 0;
  uint64_t state = *(const uint64_t *)shadow_of(word);
  if (state == 0 || state == UINT64_MAX) return state;
  return state & ~bytes_equal_to(state, FORBIDDEN) & ~bytes_equal_to(state, DERIVED);
}

static inline bool was_overwritten(const uint64_t *word) {
  uint64_t bits = poisoned_bits(word);
  return bits && (*word ^ EVERY_BYTE(POISON)) & bits;
}

static void accept_word(const uint64_t *word) {
  if (!is_tracked(word)) return;
  uint8_t *shadow = shadow_of(word);
  for (size_t index = 0; index < 8; index++) {
    if (shadow[index] != FORBIDDEN && shadow[index] != INITIALISED) shadow[index] = INITIALISED;
  }
}

/* What unchecked code has written may equal the poison here and there. So it is taken to reach a
 * word beyond the changes that show, and to span a word that shows none. */
static NOINLINE void accept_writes_around(const uint64_t *word) {
  const uint64_t *first = word, *last = word;
  while (was_overwritten(first - 1) || was_overwritten(first - 2)) first--;
  while (was_overwritten(last + 1) || was_overwritten(last + 2)) last++;
  for (word = first - 1; word <= last + 1; word++) accept_word(word);
}

uint64_t __uninitialised_bits(const void *address, size_t size) {
  const uint64_t *first = (const uint64_t *)((uintptr_t)address & -8);
  const uint64_t *last = (const uint64_t *)(((uintptr_t)address + size - 1) & -8);
  for (const uint64_t *word = first - 1; word <= last + 1; word++) {
    if (was_overwritten(word)) accept_writes_around(word);
  }
  uint64_t state = *(const loose_word *)shadow_of(address) & UINT64_MAX >> (64 - size * 8);
  return state | bytes_equal_to(state, DERIVED);
}

/* The latest read of something uninitialised, as a hint to where a reported value came from. */
static THREAD_LOCAL struct {
  /* Inverted, or it would hide a leak. */
  uintptr_t address;
  const struct site *site;
} latest_read;

/* A value wider than a word is uninitialised as a whole, or not at all. */
PUBLIC uint64_t __checked_load(const void *address, const struct site *site) {
  size_t size = site->size;
  bool is_usual = size <= 8 && is_tracked(address) &&
                  !has_byte(*(const loose_word *)shadow_of(address) << (64 - size * 8), FORBIDDEN);
  if (!is_usual && examine(address, size, false, site)) return 0;
  uint64_t bits = __uninitialised_bits(address, MIN(size, 8));
  if (size > 8) {
    uint64_t rest = __uninitialised_bits((const char *)address + size - 8, 8);
    if ((bits & rest) != UINT64_MAX) return 0;
  }
  if (bits) {
    latest_read.address = ~(uintptr_t)address;
    latest_read.site = site;
  }
  return bits;
}

/* For a load whose `wanted` bits are sure to decide something at `use`. */
PUBLIC void __checked_load_for(const void *address, const struct site *site, uint64_t wanted,
                               const struct site *use) {
  if (__checked_load(address, site) & wanted) __report_uninitialised(address, NULL, use);
}

void __checked_uninitialised(const struct site *site) {
  const void *origin = latest_read.site ? (void *)~latest_read.address : NULL;
  __report_uninitialised(origin, latest_read.site, site);
}

static uint8_t state_for(uint8_t value, uint8_t bits) {
  if ((value ^ POISON) & bits) return bits == UNINITIALISED ? DERIVED : INITIALISED;
  return bits == FORBIDDEN || bits == DERIVED ? bits & (bits - 1) : bits;
}

static NOINLINE void store(void *address, uint64_t value, uint64_t bits, const struct site *site) {
  examine(address, site->size, true, site);
  size_t length = tracked_length(address, site->size);
  for (size_t index = 0; index < length; index++)
    shadow_of(address)[index] = state_for(value >> index * 8, bits >> index * 8);
}

/* Stores of a value of which `bits` are uninitialised. Every first store to new memory comes here,
 * so each size has its own short way. */
#define DEFINE_STORES(size, type)                                                                 \
  PUBLIC void __checked_store_##size(void *address, uint64_t value, uint64_t bits,                \
                                     const struct site *site) {                                   \
    typedef type state __attribute__((aligned(1)));                                               \
    state *shadow = (state *)shadow_of(address);                                                  \
    bool is_whole = bits == 0 || (bits == (type)UINT64_MAX && value == (type)EVERY_BYTE(POISON)); \
    if (LIKELY(is_whole && !has_byte(*shadow, FORBIDDEN) && is_tracked(address)))                 \
      *shadow = bits;                                                                             \
    else                                                                                          \
      store(address, value, bits, site);                                                          \
  }                                                                                               \
                                                                                                  \
  PUBLIC void __checked_initialise_##size(void *address, const struct site *site) {               \
    typedef type state __attribute__((aligned(1)));                                               \
    state *shadow = (state *)shadow_of(address);                                                  \
    if (LIKELY(*shadow == (type)UINT64_MAX && is_tracked(address)))                               \
      *shadow = INITIALISED;                                                                      \
    else                                                                                          \
      store(address, 0, 0, site);                                                                 \
  }

DEFINE_STORES(1, uint8_t)
DEFINE_STORES(2, uint16_t)
DEFINE_STORES(4, uint32_t)
DEFINE_STORES(8, uint64_t)

PUBLIC void __checked_store_wide(void *address, uint64_t bits, const struct site *site) {
  examine(address, site->size, true, site);
  mark(address, site->size, bits == UINT64_MAX ? UNINITIALISED : INITIALISED);
}
