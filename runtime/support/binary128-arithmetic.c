// Arithmetic and comparison of binary128 numbers. A significand has 15 spare bits below its own
// 113, which is room enough for the guard and sticky bits.
#include "softfloat.h"

// A sum that cancels exactly is negative only when rounding downwards.
static Number cancelled(void) {
  volatile double one = 1;
  volatile double difference = one - one;
  return (Number){0, 0, ZERO, __builtin_signbit(difference) != 0};
}

static bool is_smaller(Number a, Number b) {
  if (a.category != b.category) return a.category < b.category;
  return a.exponent != b.exponent ? a.exponent < b.exponent : a.significand < b.significand;
}

static Number add(Number first, Number second) {
  if (first.category == NOT_A_NUMBER) return first;
  bool is_swapped = is_smaller(first, second);
  Number a = is_swapped ? second : first;
  Number b = is_swapped ? first : second;
  if (a.category == NOT_A_NUMBER) return a;
  bool subtracts = a.is_negative != b.is_negative;
  if (subtracts && !is_smaller(b, a)) {
    return a.category == INFINITE ? __softfloat_invalid() : cancelled();
  }
  if (a.category == INFINITE || b.category == ZERO) return a;
  uint128 larger = a.significand >> 1;
  uint128 smaller = shift_right_sticky(b.significand, 1 + a.exponent - b.exponent);
  return normalized(a.is_negative, subtracts ? larger - smaller : larger + smaller, a.exponent + 1);
}

static Number multiply(Number a, Number b) {
  if (a.category == NOT_A_NUMBER) return a;
  if (b.category == NOT_A_NUMBER) return b;
  bool is_negative = a.is_negative != b.is_negative;
  bool has_zero = a.category == ZERO || b.category == ZERO;
  if (a.category == INFINITE || b.category == INFINITE) {
    return has_zero ? __softfloat_invalid() : (Number){0, 0, INFINITE, is_negative};
  }
  uint128 a_high = high_half(a.significand), a_low = (uint64_t)a.significand;
  uint128 b_high = high_half(b.significand), b_low = (uint64_t)b.significand;
  uint128 lowest = a_low * b_low;
  uint128 first = a_high * b_low + high_half(lowest);
  uint128 second = a_low * b_high + (uint64_t)first;
  uint128 highest = a_high * b_high + high_half(first) + high_half(second);
  bool is_inexact = ((uint64_t)lowest | (uint64_t)second) != 0;
  return normalized(is_negative, highest | is_inexact, a.exponent + b.exponent + 1);
}

static void raise_division_by_zero(void) {
  volatile double zero = 0;
  zero = 1 / zero;
}

static Number divide(Number a, Number b) {
  if (a.category == NOT_A_NUMBER) return a;
  if (b.category == NOT_A_NUMBER) return b;
  bool is_negative = a.is_negative != b.is_negative;
  if (a.category != FINITE || b.category != FINITE) {
    if (a.category == b.category) return __softfloat_invalid();
    if (a.category == FINITE && b.category == ZERO) raise_division_by_zero();
    return (Number){0, 0, a.category > b.category ? INFINITE : ZERO, is_negative};
  }
  // Long division in nine digits of 14 bits, as many as the remainder has to spare.
  uint128 divisor = b.significand >> 15;
  uint128 rest = a.significand >> 15;
  uint128 quotient = 0;
  for (int step = 0; step < 9; step++) {
    uint128 digit = (rest << 14) / divisor;
    rest = (rest << 14) - digit * divisor;
    quotient = (quotient << 14) + digit;
  }
  return normalized(is_negative, quotient | (rest != 0), a.exponent - b.exponent + 1);
}

ROUTINE binary128 __addtf3(binary128 a, binary128 b) {
  return pack128(add(unpack128(a), unpack128(b)));
}

ROUTINE binary128 __subtf3(binary128 a, binary128 b) {
  Number subtrahend = unpack128(b);
  if (subtrahend.category != NOT_A_NUMBER) subtrahend.is_negative = !subtrahend.is_negative;
  return pack128(add(unpack128(a), subtrahend));
}

ROUTINE binary128 __multf3(binary128 a, binary128 b) {
  return pack128(multiply(unpack128(a), unpack128(b)));
}

ROUTINE binary128 __divtf3(binary128 a, binary128 b) {
  return pack128(divide(unpack128(a), unpack128(b)));
}

ROUTINE binary128 __negtf2(binary128 a) {
  return (Binary128Bits){.bits = (Binary128Bits){.value = a}.bits ^ TOP_BIT}.value;
}

// GCC reads the result of a comparison as a whole word.
typedef long Order;

enum { UNORDERED = 2 };

static Order compare(binary128 first, binary128 second) {
  Number a = unpack128(first), b = unpack128(second);
  if (a.category == NOT_A_NUMBER || b.category == NOT_A_NUMBER) return UNORDERED;
  if (a.category == ZERO && b.category == ZERO) return 0;
  Order order = a.is_negative != b.is_negative ? 1 : is_smaller(b, a) - is_smaller(a, b);
  return a.is_negative ? -order : order;
}

static Order compare_signalling(binary128 a, binary128 b, Order when_unordered) {
  Order order = compare(a, b);
  if (order != UNORDERED) return order;
  __softfloat_invalid();
  return when_unordered;
}

ROUTINE Order __unordtf2(binary128 a, binary128 b) {
  return compare(a, b) == UNORDERED;
}

ROUTINE Order __eqtf2(binary128 a, binary128 b) {
  return compare(a, b) != 0;
}

ROUTINE Order __letf2(binary128 a, binary128 b) {
  return compare_signalling(a, b, UNORDERED);
}

ROUTINE Order __getf2(binary128 a, binary128 b) {
  return compare_signalling(a, b, -UNORDERED);
}

ROUTINE Order __netf2(binary128 a, binary128 b) __attribute__((alias("__eqtf2")));
ROUTINE Order __lttf2(binary128 a, binary128 b) __attribute__((alias("__letf2")));
ROUTINE Order __gttf2(binary128 a, binary128 b) __attribute__((alias("__getf2")));
