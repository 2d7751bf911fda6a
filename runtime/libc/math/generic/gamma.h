/* The gamma function and its logarithm: Stirling's series, after Γ(x + 1) = x Γ(x) has made the
 * argument large enough, and the reflection formula for negative ones. Near the zeros of lgamma the
 * terms cancel, and the work is done again more carefully. */
#pragma once

#include "precise.h"

enum effort { QUICK, CAREFUL };

/* B(2n) / (2n (2n - 1)), for the Bernoulli numbers B. */
static const struct {
  Real numerator, denominator;
} stirling_terms[] = {
    {1, 12},
    {-1, 360},
    {1, 1260},
    {-1, 1680},
    {1, 1188},
    {-691, 360360},
    {1, 156},
    {-3617, 122400},
    {43867, 244188},
    {-174611, 125400},
    {77683, 5796},
    {-236364091, 1506960},
    {657931, 300},
    {-3392780147, 93960},
    {1723168255201, 2492028},
};

/* Where the terms that are left out stop mattering. */
static inline Real stirling_threshold(enum effort effort) {
  if (PRECISION <= 64) return effort == QUICK ? 12 : 34;
  return effort == QUICK ? 34 : 270;
}

static inline Pair log_with(enum effort effort, Pair x) {
  return effort == QUICK ? log_pair(x) : precise_log(x);
}

static Pair stirling_series(Pair z, enum effort effort) {
  Pair inverse = divide(widen(1), z), square = multiply(inverse, inverse), sum = widen(0);
  for (int n = LENGTH_OF(stirling_terms) - 1; n >= 0; n--) {
    Real numerator = stirling_terms[n].numerator, denominator = stirling_terms[n].denominator;
    if (effort == QUICK && n > 0)
      sum.high = sum.high * square.high + numerator / denominator;
    else
      sum = add(multiply(sum, square), divide(widen(numerator), widen(denominator)));
  }
  return multiply(sum, inverse);
}

static Pair log_gamma_of_positive(Real x, enum effort effort) {
  Pair z = widen(x), product = widen(1);
  for (; z.high < stirling_threshold(effort); z = add_real(z, 1)) product = multiply(product, z);
  Pair leading = subtract(multiply(add_real(z, -INVERSE(2)), log_with(effort, z)), z);
  Pair small = add(scaled(add(LN2, LOG_PI), INVERSE(2)), stirling_series(z, effort));
  return add(subtract(leading, log_with(effort, product)), small);
}

/* log |Γ(x)|, for an x of moderate size that is no pole. */
static Pair log_gamma(Real x, enum effort effort) {
  if (x > 0) return log_gamma_of_positive(x, effort);
  Angle angle = reduce_half_turns(-x);
  Pair sine = effort == QUICK ? normalised(sine_at(rotation_by(angle), 0)) : precise_sine(angle, 0);
  Pair divisor = multiply(sine, widen(with_sign_of(x, sine.high)));
  return subtract(subtract(LOG_PI, log_with(effort, divisor)), log_gamma_of_positive(-x, effort));
}

static int sign_of_gamma(Real x) {
  return signbit(x) && (x == 0 || is_odd_integer(NAME(floor)(x))) ? -1 : 1;
}

Real NAME(tgamma)(Real x) {
  if (x == 0) return pole_error(x);
  if (isless(x, 0) && is_integer(x)) return domain_error();
  if (!isfinite(x)) return x + x;
  if (absolute(x) < EPSILON * EPSILON) return check_range(1 / x);
  if (x > BIAS) return overflow(1);
  return signed_exp(log_gamma(x, QUICK), sign_of_gamma(x));
}

#if REAL_IS_DOUBLE
#define LGAMMA_R lgamma_r
#else
#define LGAMMA_R lgammal_r
#endif

static Real lgamma_near_zero(Real x) {
  if (PRECISION < LDBL_MANT_DIG) return lgammal_r(x, &(int){0});
  /* Beside 1 and 2, two terms of the Taylor series do better still. */
  int zero = x < (Real)1.5 ? 1 : 2;
  Real offset = x - zero;
  if (offset == 0) return 0;
  if (absolute(offset) > NEGLIGIBLE) return rounded(log_gamma(x, CAREFUL));
  Real curvature = ((Real)(M_PI * M_PI / 6) - (zero - 1)) / 2;
  Pair slope = add_real(negated(EULER_GAMMA), zero - 1);
  return rounded(multiply(add_real(slope, curvature * offset), widen(offset)));
}

Real LGAMMA_R(Real x, int *sign) {
  *sign = 1;
  if (!isfinite(x)) return x * x;
  if (x < 0 && is_integer(x)) return pole_error(1);
  *sign = sign_of_gamma(x);
  if (absolute(x) < EPSILON * EPSILON) return -NAME(log)(absolute(x));
  if (x > ALL_INTEGERS * ALL_INTEGERS) {
    Pair product = multiply(widen(with_exponent(x, 0)), add_real(log_of(x), -1));
    return scale_back((Scaled){product, exponent_of(x)});
  }
  Real result = rounded(log_gamma(x, QUICK));
  return absolute(result) > (x < 0 ? 0x1p-7 : 0x1p-13) ? result : lgamma_near_zero(x);
}

#if REAL_IS_DOUBLE
int signgam;
#endif

Real NAME(lgamma)(Real x) {
  return LGAMMA_R(x, &signgam);
}

SYNONYM(gamma, lgamma);
