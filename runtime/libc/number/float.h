/* What printing and parsing floating-point numbers share: a form of the number that is the same
 * for every type, exact arithmetic on it, and rounding.
 *
 * Both directions are one exact computation, floor(n * 2^a * 5^b), with a flag for whether anything
 * was discarded. It needs only multiplication and division by a single limb, and its cost follows
 * the size of the exponent, so everyday numbers take a handful of steps. */
#pragma once

#include "internal/libc.h"
#include <float.h>

/* Enough for the significant digits of the smallest long double, or a parsed one's, with margin. */
#define MAXIMUM_DIGITS ((LDBL_MANT_DIG - LDBL_MIN_EXP) * 7 / 10 + LDBL_MANT_DIG)
#define BIG_LIMBS (MAXIMUM_DIGITS / 9 + 16)

/* A natural number, least significant limb first, with no zero limbs on top. */
struct big {
  int length;
  uint32_t limbs[BIG_LIMBS];
};

HIDDEN void __big_set(struct big *number, uint64_t high, uint64_t low);
HIDDEN void __big_multiply_add(struct big *number, uint32_t factor, uint32_t addend);
/* Multiplies by 2^twos * 5^fives, rounding down. Returns whether the result is inexact. */
HIDDEN bool __big_scale(struct big *number, int twos, int fives);

static inline void big_trim(struct big *number) {
  while (number->length > 0 && number->limbs[number->length - 1] == 0) number->length--;
}

/* Returns the remainder. Inline, so that a constant divisor becomes a multiplication. */
static inline uint32_t big_divide(struct big *number, uint32_t divisor) {
  uint64_t remainder = 0;
  for (int index = number->length - 1; index >= 0; index--) {
    uint64_t dividend = remainder << 32 | number->limbs[index], quotient = dividend / divisor;
    number->limbs[index] = quotient;
    remainder = dividend - quotient * divisor;
  }
  big_trim(number);
  return remainder;
}

static inline int big_bit_length(const struct big *number) {
  return number->length ? 32 * number->length - __builtin_clz(number->limbs[number->length - 1])
                        : 0;
}

/* Bits 64 * index and up. */
static inline uint64_t big_word(const struct big *number, int index) {
  uint64_t low = 2 * index < number->length ? number->limbs[2 * index] : 0;
  return 2 * index + 1 < number->length ? low | (uint64_t)number->limbs[2 * index + 1] << 32 : low;
}

/* Whether the current rounding mode takes a magnitude up to the next value. The last place kept is
 * odd or not; what was dropped has a first bit worth half of that place, and perhaps more. */
HIDDEN bool __rounds_away(bool is_negative, bool is_odd, bool has_half, bool has_rest);

/* An IEEE 754 interchange format, or x87's, which stores the leading bit. */
struct float_format {
  unsigned char precision, exponent_bits;
  bool stores_leading_bit;
};

#define FLOAT_FORMAT ((struct float_format){24, 8, false})
#define DOUBLE_FORMAT ((struct float_format){53, 11, false})
#define LONG_DOUBLE_FORMAT ((struct float_format){LDBL_MANT_DIG, 15, LDBL_MANT_DIG == 64})

union float_bits {
  float as_float;
  double as_double;
  long double as_long_double;
  uint64_t words[2];
};

/* Where the exponent field starts. */
static inline int fraction_bits(struct float_format format) {
  return format.precision - !format.stores_leading_bit;
}

static inline int exponent_bias(struct float_format format) {
  return (1 << (format.exponent_bits - 1)) - 1;
}
