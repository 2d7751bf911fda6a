#include "softfloat.h"

static int bias_of(Format format) {
  return (1 << (format.exponent_bits - 1)) - 1;
}

Number __softfloat_invalid(void) {
  volatile double zero = 0;
  volatile double nan = zero / zero;
  return (Number){TOP_BIT, 0, NOT_A_NUMBER, __builtin_signbit(nan) != 0};
}

Number __softfloat_unpack(Format format, uint128 bits) {
  int all_ones = (1 << format.exponent_bits) - 1;
  int biased = (int)(bits >> format.fraction_bits) & all_ones;
  bool is_negative = bits >> (format.fraction_bits + format.exponent_bits) & 1;
  uint128 fraction = bits << (128 - format.fraction_bits);
  if (biased == 0) return normalized(is_negative, fraction, -bias_of(format));
  if (biased != all_ones) {
    return (Number){TOP_BIT | fraction >> 1, biased - bias_of(format), FINITE, is_negative};
  }
  if (fraction == 0) return (Number){0, 0, INFINITE, is_negative};
  if (!(fraction & TOP_BIT)) __softfloat_invalid();
  return (Number){TOP_BIT | fraction, 0, NOT_A_NUMBER, is_negative};
}

// Rounds away the two lowest bits, of which the lower is sticky.
static uint128 round_quarters(uint128 quarters, bool is_negative) {
  uint128 whole = quarters >> 2;
  if ((quarters & 3) == 0) return whole;
  double sign = is_negative ? -1 : 1;
  // Doubles from 2^52 up have no fraction.
  volatile double base = sign * (0x1p52 + (int)(whole & 1));
  volatile double sum = base + sign * 0.25 * (int)(quarters & 3);
  return whole + (sum != base);
}

static bool overflows_to_infinity(bool is_negative) {
  volatile double huge = 0x1p1000;
  volatile double product = huge * (is_negative ? -huge : huge);
  return __builtin_fabs(product) > __DBL_MAX__;
}

static void raise_underflow(void) {
  volatile double tiny = 0x1p-1000;
  tiny = tiny * tiny;
}

static uint128 round_magnitude(Format format, Number number, uint128 infinity) {
  int biased = number.exponent + bias_of(format);
  if (biased <= 2 * bias_of(format)) {
    int lost = 125 - format.fraction_bits + (biased < 1 ? 1 - biased : 0);
    uint128 quarters = shift_right_sticky(number.significand, lost);
    if (biased < 1 && (quarters & 3) != 0) raise_underflow();
    // The leading bit adds one to the exponent field, and so does a carry out of rounding.
    uint128 field = biased < 1 ? 0 : (uint128)(biased - 1) << format.fraction_bits;
    uint128 bits = field + round_quarters(quarters, number.is_negative);
    if (bits < infinity) return bits;
  }
  return overflows_to_infinity(number.is_negative) ? infinity : infinity - 1;
}

uint128 __softfloat_pack(Format format, Number number) {
  uint128 sign = (uint128)number.is_negative << (format.fraction_bits + format.exponent_bits);
  uint128 infinity = (uint128)((1 << format.exponent_bits) - 1) << format.fraction_bits;
  switch (number.category) {
  case ZERO: return sign;
  case FINITE: return sign | round_magnitude(format, number, infinity);
  case INFINITE: return sign | infinity;
  default: return sign | infinity | number.significand >> (128 - format.fraction_bits);
  }
}
