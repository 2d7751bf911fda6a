// The routines that compiled code calls for what a CPU cannot do itself. They have the names and
// types of libgcc's, so that they also serve objects and libraries built by GCC and Clang.
#ifndef SUPPORT_H
#define SUPPORT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Each executable and shared library gets a private copy.
#define ROUTINE __attribute__((visibility("hidden")))

typedef __int128 int128;
typedef unsigned __int128 uint128;
typedef _Float128 binary128;

#define HAS_X87 (__LDBL_MANT_DIG__ == 64)

static inline uint64_t high_half(uint128 value) {
  return (uint64_t)(value >> 64);
}

static inline uint128 join_halves(uint64_t high, uint64_t low) {
  return (uint128)high << 64 | low;
}

static inline uint128 magnitude_of(int128 value) {
  return value < 0 ? -(uint128)value : (uint128)value;
}

// The value must not be zero.
static inline int leading_zeros(uint128 value) {
  uint64_t high = high_half(value);
  return high ? __builtin_clzll(high) : 64 + __builtin_clzll((uint64_t)value);
}

// Shifts right, keeping in the lowest bit whether anything was lost, which is all rounding needs.
static inline uint128 shift_right_sticky(uint128 value, int count) {
  if (count == 0) return value;
  if (count >= 128) return value != 0;
  return value >> count | (value << (128 - count) != 0);
}

#endif
