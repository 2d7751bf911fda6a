/* Orderings, and the many kinds of maximum and minimum. */
#pragma once

#include "real.h"

/* An integer that sorts as IEEE 754's total order does, in which -0 is less than +0. */
static inline Bits rank(Real x) {
  return to_bits(x) & SIGN_BIT ? SIGN_BIT - 1 - magnitude_bits(x) : SIGN_BIT | to_bits(x);
}

int NAME(totalorder)(const Real *x, const Real *y) {
  return rank(*x) <= rank(*y);
}

int NAME(totalordermag)(const Real *x, const Real *y) {
  return magnitude_bits(*x) <= magnitude_bits(*y);
}

enum { LEAST = 0, GREATEST = 1, BY_MAGNITUDE = 2, PREFER_NUMBER = 4 };

HOT Real choose(Real x, Real y, int rule) {
  if (UNLIKELY(isunordered(x, y))) {
    Real nan = opaque(x + y);
    if (!(rule & PREFER_NUMBER)) return nan;
    return !isnan(x) ? x : !isnan(y) ? y : nan;
  }
  Real left = rule & BY_MAGNITUDE ? absolute(x) : x, right = rule & BY_MAGNITUDE ? absolute(y) : y;
  if (UNLIKELY(left == right)) return !signbit(x) == (rule & GREATEST) ? x : y;
  return (rule & GREATEST ? left > right : left < right) ? x : y;
}

#define CHOOSER(name, rule)         \
  Real NAME(name)(Real x, Real y) { \
    return choose(x, y, rule);      \
  }

CHOOSER(fmaximum, GREATEST)
CHOOSER(fminimum, LEAST)
CHOOSER(fmaximum_mag, GREATEST | BY_MAGNITUDE)
CHOOSER(fminimum_mag, LEAST | BY_MAGNITUDE)
CHOOSER(fmaximum_num, GREATEST | PREFER_NUMBER)
CHOOSER(fminimum_num, LEAST | PREFER_NUMBER)
CHOOSER(fmaximum_mag_num, GREATEST | BY_MAGNITUDE | PREFER_NUMBER)
CHOOSER(fminimum_mag_num, LEAST | BY_MAGNITUDE | PREFER_NUMBER)

SYNONYM(fmax, fmaximum_num);
SYNONYM(fmin, fminimum_num);

Real NAME(fdim)(Real x, Real y) {
  if (islessequal(x, y)) return 0;
  return isinf(x) || isinf(y) ? x - y : check_range(x - y);
}

#if REAL_IS_LONG_DOUBLE
int __iseqsigl(Real x, Real y) {
  if (isunordered(x, y)) domain_error();
  return x == y;
}
#endif
