/* Remainders, which are always exact: long division of the significands as integers. */
#pragma once

#include "parts.h"

/* |x| modulo |y|, for finite x and a y that is neither 0 nor a NaN. Also gives the quotient's low
 * bits. */
HOT Real divide_magnitudes(Real x, Real y, unsigned *quotient) {
  *quotient = 0;
  if (magnitude_bits(x) < magnitude_bits(y)) return absolute(x);
  struct unpacked dividend = unpack(x), divisor = unpack(y);
  Bits rest = dividend.significand;
  int gap = dividend.exponent - divisor.exponent;
  do {
    int shift = MIN(gap, MIN((int)sizeof(Bits) * CHAR_BIT - PRECISION, 31));
    Bits digit = (rest << shift) / divisor.significand;
    rest = (rest << shift) - digit * divisor.significand;
    *quotient = (*quotient << shift) + digit;
    gap -= shift;
  } while (gap > 0);
  if (rest == 0) return 0;
  int lost = FRACTION_BITS - highest_bit(rest), exponent = divisor.exponent - lost;
  rest <<= lost;
  if (exponent <= -BIAS) return from_bits(rest >> (1 - BIAS - exponent));
  return from_bits(rest + ((Bits)(exponent + BIAS - 1) << FRACTION_BITS));
}

HOT bool has_remainder(Real x, Real y) {
  return magnitude_bits(x) < INFINITY_BITS && magnitude_bits(y) - 1 < INFINITY_BITS;
}

Real NAME(fmod)(Real x, Real y) {
  if (UNLIKELY(!has_remainder(x, y))) return isunordered(x, y) ? x + y : domain_error();
  unsigned quotient;
  return with_sign_of(divide_magnitudes(x, y, &quotient), x);
}

Real NAME(remquo)(Real x, Real y, int *low_bits) {
  *low_bits = 0;
  if (!has_remainder(x, y)) return isunordered(x, y) ? x + y : domain_error();
  unsigned quotient;
  Real rest = divide_magnitudes(x, y, &quotient), divisor = absolute(y);
  /* The subtraction is exact whenever it could matter. */
  bool may_be_past_half = rest != 0 && isfinite(y) && exponent_of(rest) >= exponent_of(y) - 1;
  if (may_be_past_half && (rest > divisor - rest || (rest == divisor - rest && quotient % 2))) {
    rest -= divisor;
    quotient++;
  }
  *low_bits = !signbit(x) == !signbit(y) ? (int)(quotient % 8) : -(int)(quotient % 8);
  return signbit(x) ? -rest : rest;
}

Real NAME(remainder)(Real x, Real y) {
  int low_bits;
  return NAME(remquo)(x, y, &low_bits);
}

SYNONYM(drem, remainder);
