/* Hyperbolic functions and their inverses, from exp x - 1 and log(1 + x) in pairs. */
#pragma once

#include "logarithm.h"

/* From here up, exp(-x) is lost beside exp x. */
#define ONE_SIDED (PRECISION / 2)

/* exp(x) / 2, which is in range for a little longer than exp x. */
static Real half_exp(Real x, Real sign) {
  if (x > EXP_LIMIT) return overflow(sign);
  return signed_exp(add_real(negated(LN2), x), with_sign_of(1, sign));
}

Real NAME(sinh)(Real x) {
  if (!isfinite(x)) return x + x;
  Real size = absolute(x);
  if (size < NEGLIGIBLE) return nearly(x);
  if (size > ONE_SIDED) return half_exp(size, x);
  Pair growth = expm1_pair(widen(size));
  Pair decay = short_quotient(growth, add_real(growth, 1));
  return rounded(add(growth, decay)) * with_sign_of(INVERSE(2), x);
}

Real NAME(cosh)(Real x) {
  if (!isfinite(x)) return x * x;
  Real size = absolute(x);
  if (size < NEGLIGIBLE) return 1;
  if (size > ONE_SIDED) return half_exp(size, 1);
  Scaled power = exp_pair(widen(size));
  Pair half = scaled(power.value, power_of_two(power.exponent - 1));
  return rounded(add(half, short_quotient(widen(INVERSE(4)), half)));
}

Real NAME(tanh)(Real x) {
  if (isnan(x)) return x + x;
  Real size = absolute(x);
  if (size < NEGLIGIBLE) return nearly(x);
  if (size > ONE_SIDED) return with_sign_of(1, x);
  Pair growth = expm1_pair(widen(2 * size));
  return with_sign_of(rounded(short_quotient(growth, add_real(growth, 2))), x);
}

/* log(x + sqrt(x² + offset)), for an offset of 1 or -1. */
static Real inverse_hyperbolic(Real x, Real offset) {
  if (x > 1 / NEGLIGIBLE) return rounded(add(log_of(x), LN2));
  return rounded(log_pair(add_real(pair_root(add_real(exact_product(x, x), offset)), x)));
}

Real NAME(asinh)(Real x) {
  if (!isfinite(x)) return x + x;
  if (absolute(x) < NEGLIGIBLE) return nearly(x);
  return with_sign_of(inverse_hyperbolic(absolute(x), 1), x);
}

Real NAME(acosh)(Real x) {
  if (isless(x, 1)) return domain_error();
  if (!isfinite(x)) return x + x;
  return x == 1 ? 0 : inverse_hyperbolic(x, -1);
}

Real NAME(atanh)(Real x) {
  Real size = absolute(x);
  if (!isless(size, 1)) return isnan(x) ? x + x : size == 1 ? pole_error(x) : domain_error();
  if (size < NEGLIGIBLE) return nearly(x);
  Pair ratio = normalised(short_quotient(widen(2 * size), ordered_sum(1, -size)));
  return rounded(log1p_pair(ratio)) * with_sign_of(INVERSE(2), x);
}
