/* Rounding to integers. It is done on the bits, since most of these must not raise "inexact". */
#pragma once

#include "real.h"

/* `direction` is one of the FP_INT_ values. */
HOT Real round_toward(Real x, int direction) {
  int exponent = exponent_of(x);
  if (exponent >= FRACTION_BITS) return isnan(x) ? x + x : x;
  Bits bits = to_bits(x), sign = bits & SIGN_BIT;
  bool is_outward = direction == (sign ? FP_INT_DOWNWARD : FP_INT_UPWARD);
  if (exponent < 0) {
    Real threshold = is_outward ? 0 : direction == FP_INT_TONEAREST ? (Real)0.5 : 1;
    bool is_one = direction == FP_INT_TONEARESTFROMZERO ? exponent == -1 : absolute(x) > threshold;
    return from_bits(sign | (is_one ? BIAS * LEADING_BIT : 0));
  }
  /* A carry out of the fraction raises the exponent, as it should. */
  Bits dropped = FRACTION_MASK >> exponent, unit = dropped + 1;
  if (direction == FP_INT_TONEARESTFROMZERO)
    bits += unit / 2;
  else if (direction == FP_INT_TONEAREST)
    bits += dropped / 2 + ((bits & unit) != 0);
  else if (is_outward)
    bits += dropped;
  return from_bits(bits & ~dropped);
}

static int current_direction(void) {
  switch (fegetround()) {
  case FE_UPWARD: return FP_INT_UPWARD;
  case FE_DOWNWARD: return FP_INT_DOWNWARD;
  case FE_TOWARDZERO: return FP_INT_TOWARDZERO;
  default: return FP_INT_TONEAREST;
  }
}

#if REAL_IS_LONG_DOUBLE
#define RETURN_IF_IN_HARDWARE(instruction, x)
#else
#define RETURN_IF_IN_HARDWARE(instruction, x) \
  if (LIKELY(CPU_HAS_ROUNDING)) {             \
    instruction(x);                           \
    return x;                                 \
  }
#endif

Real NAME(floor)(Real x) {
  RETURN_IF_IN_HARDWARE(CPU_FLOOR, x);
  return round_toward(x, FP_INT_DOWNWARD);
}

Real NAME(ceil)(Real x) {
  RETURN_IF_IN_HARDWARE(CPU_CEIL, x);
  return round_toward(x, FP_INT_UPWARD);
}

Real NAME(trunc)(Real x) {
  RETURN_IF_IN_HARDWARE(CPU_TRUNC, x);
  return round_toward(x, FP_INT_TOWARDZERO);
}

Real NAME(roundeven)(Real x) {
  RETURN_IF_IN_HARDWARE(CPU_ROUNDEVEN, x);
  return round_toward(x, FP_INT_TONEAREST);
}

Real NAME(nearbyint)(Real x) {
  RETURN_IF_IN_HARDWARE(CPU_NEARBYINT, x);
  return round_toward(x, current_direction());
}

Real NAME(round)(Real x) {
  return round_toward(x, FP_INT_TONEARESTFROMZERO);
}

Real NAME(rint)(Real x) {
  if (exponent_of(x) >= FRACTION_BITS) return isnan(x) ? x + x : x;
  Real shift = with_sign_of(ALL_INTEGERS, x);
  return with_sign_of(x + shift - shift, x);
}

/* `least` is the most negative value of the type that is wanted. */
HOT long long to_integer(Real whole, long long least) {
  if (LIKELY(whole >= (Real)least && whole < -(Real)least)) return (long long)whole;
  domain_error();
  return least;
}

long NAME(lrint)(Real x) {
  return to_integer(NAME(rint)(x), LONG_MIN);
}

long long NAME(llrint)(Real x) {
  return to_integer(NAME(rint)(x), LLONG_MIN);
}

long NAME(lround)(Real x) {
  return to_integer(NAME(round)(x), LONG_MIN);
}

long long NAME(llround)(Real x) {
  return to_integer(NAME(round)(x), LLONG_MIN);
}

Real NAME(modf)(Real x, Real *whole) {
  *whole = NAME(trunc)(x);
  return with_sign_of(isinf(x) ? 0 : x - *whole, x);
}

static Real round_to_width(Real x, int direction, unsigned width, bool is_signed) {
  if (width == 0 || !isfinite(x)) return domain_error();
  Real whole = round_toward(x, direction);
  unsigned value_bits = width - is_signed;
  if (whole < 0 && !is_signed) return domain_error();
  if (value_bits > BIAS) return whole;
  Real limit = power_of_two(value_bits);
  return whole >= -limit && whole < limit ? whole : domain_error();
}

static Real signal_if_changed(Real x, Real whole) {
  if (islessgreater(x, whole)) feraiseexcept(FE_INEXACT);
  return whole;
}

Real NAME(fromfp)(Real x, int direction, unsigned width) {
  return round_to_width(x, direction, width, true);
}

Real NAME(ufromfp)(Real x, int direction, unsigned width) {
  return round_to_width(x, direction, width, false);
}

Real NAME(fromfpx)(Real x, int direction, unsigned width) {
  return signal_if_changed(x, round_to_width(x, direction, width, true));
}

Real NAME(ufromfpx)(Real x, int direction, unsigned width) {
  return signal_if_changed(x, round_to_width(x, direction, width, false));
}

/* x must be finite. */
static inline bool is_integer(Real x) {
  return NAME(trunc)(x) == x;
}

static inline bool is_odd_integer(Real x) {
  return absolute(x) >= 1 && absolute(x) < 2 * ALL_INTEGERS && is_integer(x) && !is_integer(x / 2);
}
