/* The shadow: one byte for each byte of the program's memory, which says whether that may be
 * accessed and which of its bits are uninitialised.
 *
 * An address finds its shadow by its low bits alone, which takes one instruction and needs no
 * knowledge of the address space. So addresses a whole window apart share their shadow. Each unit
 * of the window has one owner, whose memory is then "tracked". Inline checks only ask whether the
 * shadow is zero; the runtime ignores what it says of any other memory. */
#pragma once

#include "../checked.h"
#include <string.h>
#include <sys/mman.h>

#ifdef __wasi__
#define WINDOW_BITS 29
#define SHADOW_BASE ((uintptr_t)0x20010000)
#else
#define WINDOW_BITS 32
#define SHADOW_BASE ((uintptr_t)0x7ffe0000)
#endif
#define WINDOW_SIZE ((uintptr_t)1 << WINDOW_BITS)
#define UNIT_BITS 16
#define UNIT_SIZE ((uintptr_t)1 << UNIT_BITS)

/* Any other shadow byte is a mask of uninitialised bits.
 *
 * Such bits hold those of POISON, and count as uninitialised only while they still do. That is how
 * the writes of the kernel, the C library and unchecked objects are noticed. */
enum {
  INITIALISED = 0,
  UNINITIALISED = 0xff,
  FORBIDDEN = 0xaa,
  /* Computed from something uninitialised, and so no longer the poison. */
  DERIVED = 0x55,
  POISON = 0xf7,
};

#define EVERY_BYTE(value) (UINT64_C(0x0101010101010101) * (value))
/* What an uninitialised pointer holds. */
#define POISON_ADDRESS ((uintptr_t)EVERY_BYTE(POISON))

typedef uint64_t loose_word __attribute__((aligned(1)));

extern uint32_t __shadow_owners[WINDOW_SIZE / UNIT_SIZE];

static inline uint8_t *shadow_of(const void *address) {
  return (uint8_t *)(SHADOW_BASE + (uintptr_t)address % WINDOW_SIZE);
}

static inline uint32_t *owner_of(uintptr_t address) {
  return &__shadow_owners[address % WINDOW_SIZE / UNIT_SIZE];
}

static inline uint32_t window_number(uintptr_t address) {
  return (address >> WINDOW_BITS) + 1;
}

static inline bool is_tracked(const void *address) {
  return *owner_of((uintptr_t)address) == window_number((uintptr_t)address);
}

static inline bool is_near(const void *address, uintptr_t centre) {
  return (uintptr_t)address - centre + UNIT_SIZE < 2 * UNIT_SIZE;
}

/* Whether it was reached from a null or uninitialised pointer. */
static inline bool is_nowhere(const void *address) {
  return is_near(address, 0) || is_near(address, POISON_ADDRESS);
}

static inline bool has_byte(uint64_t word, uint8_t byte) {
  word ^= EVERY_BYTE(byte);
  return (word - EVERY_BYTE(1)) & ~word & EVERY_BYTE(0x80);
}

/* How many of the bytes, from the first on, are tracked. */
static inline size_t tracked_length(const void *start, size_t size) {
  if (!is_tracked(start)) return 0;
  size_t length = UNIT_SIZE - (uintptr_t)start % UNIT_SIZE;
  while (length < size && is_tracked((const char *)start + length) &&
         ((uintptr_t)start + length) % WINDOW_SIZE != 0)
    length += UNIT_SIZE;
  return MIN(length, size);
}

static inline void mark(const void *start, size_t size, uint8_t state) {
  memset(shadow_of(start), state, tracked_length(start, size));
}

static inline void make_uninitialised(void *start, size_t size) {
  size_t length = tracked_length(start, size);
  memset(start, POISON, length);
  memset(shadow_of(start), UNINITIALISED, length);
}

#ifndef __wasi__
/* Pages that are never touched cost nothing. */
static inline bool map_at(uintptr_t start, size_t size) {
  int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
  long mapping = KERNEL(mmap, start, size, PROT_READ | PROT_WRITE, flags, -1, 0);
  if (mapping != (long)start && !is_kernel_error(mapping)) KERNEL(munmap, mapping, size);
  return mapping == (long)start;
}
#endif

void __shadow_map(void);
/* Makes the units of a range tracked. Fails if other memory already owns one of them. */
bool __shadow_claim(uintptr_t start, size_t size);
/* Keeps tracked memory away from the shadow of a range that is busy, but not to be tracked. */
void __shadow_reserve(uintptr_t start, size_t size);

/* Sets up all that memory checks need, if that is still to do. */
void __checked_start(void);
/* A report that the runtime itself cannot go on. */
#define GIVE_UP(reason) REPORT(NULL, "cannot check this program: %s", reason)

/* In these, the site is null within a call of the C library. */
void __require_accessible(const void *start, size_t size, bool writes, const struct site *site);
/* Requires it to be accessible, and says whether its shadow is all zero. */
bool __is_initialised(const void *start, size_t size);
void __require_initialised(const void *start, size_t size);
/* Gives a range the state of another, as memmove gives it the bytes. */
void __shadow_move(const void *target, const void *source, size_t size);
/* The uninitialised bits of up to eight accessible, tracked bytes. */
uint64_t __uninitialised_bits(const void *address, size_t size);
/* Counts what a pointer leads to as initialised, before unchecked code gets it. */
PUBLIC void __checked_entrusts(const void *start);

_Noreturn void __report_access(const void *start, size_t size, bool writes, const void *fault,
                               const struct site *site);
PUBLIC _Noreturn void __checked_uninitialised(const struct site *site);
/* `origin` is where the value lay, if known. With a `read`, it is only where the latest one did. */
_Noreturn void __report_uninitialised(const void *origin, const struct site *read,
                                      const struct site *use);
