/* Looking at eight bytes at once, in an integer register. The first byte is the lowest. */
#pragma once

#include "internal/libc.h"

typedef uint64_t word;
typedef uint64_t unaligned_word __attribute__((aligned(1)));

#define EACH_BYTE(value) (UINT64_C(0x0101010101010101) * (unsigned char)(value))

/* RISC-V allows any address, but many processors leave an unaligned one to a trap handler. */
#ifdef __riscv
#define UNALIGNED_IS_FAST false
#else
#define UNALIGNED_IS_FAST true
#endif

static inline bool is_word_aligned(const void *address) {
  return (uintptr_t)address % sizeof(word) == 0;
}

/* The top bit of each byte that is zero. */
static inline word zero_bytes(word bytes) {
  return ~(((bytes & EACH_BYTE(0x7f)) + EACH_BYTE(0x7f)) | bytes | EACH_BYTE(0x7f));
}

/* Cheaper, and right up to the first such byte. */
static inline word first_zero_byte(word bytes) {
  return (bytes - EACH_BYTE(1)) & ~bytes & EACH_BYTE(0x80);
}

/* The place of the first byte that has any bit set. */
static inline size_t first_marked(word marks) {
  return __builtin_ctzll(marks) / 8;
}

static inline word load_word(const void *address) {
  if (UNALIGNED_IS_FAST) return *(const unaligned_word *)address;
  if (is_word_aligned(address)) return *(const word *)address;
  /* Both aligned words hold some of the bytes, so both can be read. */
  const word *words = (const word *)((uintptr_t)address & -sizeof(word));
  unsigned shift = (uintptr_t)address % sizeof(word) * 8;
  return words[0] >> shift | words[1] << (64 - shift);
}

/* One bit for each of the 16 bytes at `block` that equals `byte`. */
static inline unsigned cpu_match_bytes(const void *block, unsigned char byte) {
  /* The product gathers the top bits in its highest byte. */
  word gather = 0x0002040810204081;
  word low = zero_bytes(load_word(block) ^ EACH_BYTE(byte));
  word high = zero_bytes(load_word((const word *)block + 1) ^ EACH_BYTE(byte));
  return low * gather >> 56 | high * gather >> 56 << 8;
}
