/* The error function and its complement, which is exp(-x²) times a slowly varying F(x). Since
 * F' = 2 x F - 2 / sqrt π, F's whole Taylor series at a point follows from its value and slope. */
#pragma once

#include "exponential.h"

#define ERF_TERMS (PRECISION / 5 + 2)

/* F(x) for x from 0 to 8, from the nearest row of the table. */
static Pair tabulated_erfc(Real x) {
  int index = (int)(x * 8 + INVERSE(2));
  const struct erfc_row *row = &erfc_table[index];
  Real centre = index * INVERSE(8), step = x - centre;
  Pair linear = short_product(row->slope, halves(step));
  Real previous = rounded(row->value), term = rounded(linear), rest = 0;
  for (int n = 2; n < ERF_TERMS && absolute(term) > EPSILON * EPSILON; n++) {
    Real next = (centre * term + step * previous) * (2 * step / n);
    previous = term;
    term = next;
    rest += term;
  }
  Pair sum = ordered_sum(row->value.high, linear.high);
  return ordered_sum(sum.high, sum.low + row->value.low + linear.low + rest);
}

/* F(x) from 8 up, by Laplace's continued fraction. */
static Pair distant_erfc(Real x) {
  Real tail = 0;
  for (int n = PRECISION / 3; n > 0; n--) tail = n * INVERSE(2) / (x + tail);
  return divide(scaled(TWO_OVER_ROOT_PI, INVERSE(2)), ordered_sum(x, tail));
}

static Scaled complement(Real x) {
  Scaled bell = exp_pair(exact_product(x, -x));
  return (Scaled){multiply(bell.value, x < 8 ? tabulated_erfc(x) : distant_erfc(x)), bell.exponent};
}

/* whole - erfc(x), for a positive x. */
static Real less_complement(Real whole, Real x) {
  if (x > PRECISION || x * x > PRECISION) return isinf(x) ? whole : whole - opaque(SMALLEST_NORMAL);
  Scaled part = complement(x);
  return rounded(add_real(scaled(part.value, -power_of_two(part.exponent)), whole));
}

Real NAME(erf)(Real x) {
  if (isnan(x)) return x + x;
  if (absolute(x) < NEGLIGIBLE) return tiny_product(x, TWO_OVER_ROOT_PI);
  if (absolute(x) > INVERSE(4)) return with_sign_of(less_complement(1, absolute(x)), x);
  /* The Maclaurin series. */
  Real square = x * x, rest = 0;
  for (int n = ERF_TERMS - 2; n > 0; n--) rest = (rest + INVERSE(2 * n + 1)) * (-square / n);
  return rounded(multiply(ordered_sum(x, x * rest), TWO_OVER_ROOT_PI));
}

Real NAME(erfc)(Real x) {
  if (isnan(x) || absolute(x) < EPSILON * EPSILON) return 1 - x;
  if (x < 0) return less_complement(2, -x);
  if (x > EXP_LIMIT || x * x > EXP_LIMIT) return isinf(x) ? 0 : underflow(1);
  return scale_back(complement(x));
}
