/* Taking numbers apart, scaling them and stepping between them. */
#pragma once

#include "real.h"
#include <stdlib.h>
#include <string.h>

Real NAME(fabs)(Real x) {
  return absolute(x);
}

Real NAME(copysign)(Real x, Real sign) {
  return with_sign_of(x, sign);
}

int NAME(finite)(Real x) {
  return isfinite(x);
}

static inline bool is_finite_nonzero(Real x) {
  return magnitude_bits(x) - 1 < INFINITY_BITS - 1;
}

/* x, which is finite and not 0, with another exponent in the normal range. */
static inline Real with_exponent(Real x, int exponent) {
  Bits kept = (to_bits(x) & SIGN_BIT) | (unpack(x).significand & FRACTION_MASK);
  return from_bits(kept | (Bits)(exponent + BIAS) << FRACTION_BITS);
}

Real NAME(frexp)(Real x, int *exponent) {
  *exponent = 0;
  if (!is_finite_nonzero(x)) return x + x;
  *exponent = unpack(x).exponent + 1;
  return with_exponent(x, -1);
}

Real NAME(significand)(Real x) {
  return is_finite_nonzero(x) ? with_exponent(x, 0) : x + x;
}

Real NAME(scalbn)(Real x, int count) {
  if (!is_finite_nonzero(x)) return x + x;
  long long exponent = (long long)unpack(x).exponent + count;
  if (exponent > BIAS) return overflow(x);
  if (exponent > -BIAS) return with_exponent(x, exponent);
  if (exponent < -BIAS - PRECISION) return underflow(x);
  /* One multiplication, so one rounding. */
  return check_range(with_exponent(x, exponent + BIAS - 1) * SMALLEST_NORMAL);
}

SYNONYM(ldexp, scalbn);

Real NAME(scalbln)(Real x, long count) {
  return NAME(scalbn)(x, MAX(INT_MIN, MIN(count, INT_MAX)));
}

long NAME(llogb)(Real x) {
  if (is_finite_nonzero(x)) return unpack(x).exponent;
  domain_error();
  return isinf(x) ? LONG_MAX : x == 0 ? FP_LLOGB0 : FP_LLOGBNAN;
}

int NAME(ilogb)(Real x) {
  long exponent = NAME(llogb)(x);
  return MAX(FP_ILOGB0, MIN(exponent, INT_MAX));
}

Real NAME(logb)(Real x) {
  if (x == 0) return pole_error(-1);
  return isfinite(x) ? unpack(x).exponent : x * x;
}

Real NAME(nextup)(Real x) {
  if (isnan(x) || x == INFINITY) return x + x;
  if (x == 0) return from_bits(1);
  return from_bits(x > 0 ? to_bits(x) + 1 : to_bits(x) - 1);
}

Real NAME(nextdown)(Real x) {
  return -NAME(nextup)(-x);
}

static Real step(Real x, bool is_upward) {
  Real next = is_upward ? NAME(nextup)(x) : NAME(nextdown)(x);
  if (isinf(next))
    overflow(next);
  else if (!isnormal(next))
    underflow(next);
  return next;
}

Real NAME(nextafter)(Real x, Real goal) {
  if (isunordered(x, goal)) return x + goal;
  return x == goal ? goal : step(x, x < goal);
}

Real NAME(nexttoward)(Real x, long double goal) {
  if (isunordered(x, goal)) return x + goal;
  return x == goal ? (Real)goal : step(x, x < goal);
}

Real NAME(nan)(const char *tag) {
  char *end;
  int saved_errno = errno;
  Bits payload = *tag >= '0' ? strtoull(tag, &end, 0) : 0;
  errno = saved_errno;
  if (payload != 0 && *end != 0) payload = 0;
  return from_bits(INFINITY_BITS | QUIET_BIT | (payload & FRACTION_MASK));
}

Real NAME(getpayload)(const Real *x) {
  return magnitude_bits(*x) > INFINITY_BITS ? (Real)(to_bits(*x) & (QUIET_BIT - 1)) : -1;
}

static int set_payload(Real *result, Real payload, Bits quiet_bit) {
  bool fits = !signbit(payload) && isgreaterequal(payload, quiet_bit ? 0 : 1) &&
              payload < (Real)QUIET_BIT && payload == NAME(trunc)(payload);
  *result = fits ? from_bits(INFINITY_BITS | quiet_bit | (Bits)payload) : 0;
  return !fits;
}

int NAME(setpayload)(Real *result, Real payload) {
  return set_payload(result, payload, QUIET_BIT);
}

int NAME(setpayloadsig)(Real *result, Real payload) {
  return set_payload(result, payload, 0);
}

int NAME(__issignaling)(Real x) {
  return magnitude_bits(x) > INFINITY_BITS && !(to_bits(x) & QUIET_BIT);
}

/* Only x87 has other encodings: those whose leading bit disagrees with their exponent. */
int NAME(__iscanonical)(Real x) {
  Real rebuilt = from_bits(to_bits(x));
  return memcmp(&x, &rebuilt, (highest_bit(SIGN_BIT) + 8) / 8) == 0;
}

int NAME(canonicalize)(Real *result, const Real *x) {
  if (!iscanonical(*x)) return 1;
  *result = issignaling(*x) ? *x + *x : *x;
  return 0;
}
