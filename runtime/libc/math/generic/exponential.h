/* Exponentials. With x = (128 e + i) ln 2 / 128 + r, exp x is 2^e * 2^(i / 128) * exp r: a scale,
 * a table entry, and a short series in an r below 0.0028. */
#pragma once

#include "parts.h"
#include "tables.h"

/* Beyond this in either direction, exp is out of range by a wide margin. */
#define EXP_LIMIT ((Real)BIAS * 3 / 2)
/* Within this, it is a normal number. */
#define EXP_SAFE_LIMIT ((Real)BIAS * 69 / 100)

/* value * 2^exponent, which need not be in Real's range. */
typedef struct {
  Pair value;
  int exponent;
} Scaled;

struct exp_reduction {
  int steps;
  Pair rest;
};

HOT int exp_steps(double x) {
  /* The offset makes truncation round to nearest, whatever the rounding mode. */
  const int offset = 1 << 23;
  return (int)(x * (128 * M_LOG2E) + (offset + 0.5)) - offset;
}

HOT struct exp_reduction reduce_exp(Pair x) {
  int steps = exp_steps(x.high);
  Real count = steps;
  return (struct exp_reduction){steps, {x.high - count * EXP_STEP_1, x.low - count * EXP_STEP_2}};
}

/* exp r - 1 - r. */
HOT Real exp_series(Real r) {
  Real square = r * r;
  Real last = INVERSE(120) PLUS_WIDER_TERMS(r, INVERSE(720), INVERSE(5040), INVERSE(40320),
                                            INVERSE(362880), INVERSE(3628800), INVERSE(39916800));
  return square * (INVERSE(2) + r * INVERSE(6)) + square * square * (INVERSE(24) + r * last);
}

/* sign * exp x, for a sign of 1 or -1, a finite x and a small x.low. */
HOT Real signed_exp(Pair x, Real sign) {
  bool is_safe = absolute(x.high) < EXP_SAFE_LIMIT;
  if (UNLIKELY(!is_safe) && absolute(x.high) > EXP_LIMIT)
    return x.high > 0 ? overflow(sign) : underflow(sign);
  struct exp_reduction reduced = reduce_exp(x);
  Pair entry = exp_table[reduced.steps & 127];
  Real r = rounded(reduced.rest);
  Real value = entry.high + (entry.low + rounded(entry) * (r + exp_series(r)));
  if (LIKELY(is_safe)) return value * (sign * power_of_two(reduced.steps >> 7));
  return NAME(scalbn)(sign * value, reduced.steps >> 7);
}

/* exp r - 1 for a reduced r, with a short high part. */
HOT Pair small_expm1(Pair r) {
  Pair result = shortened(r);
  /* Without the leading 1, double needs one more term. */
  Real cube = PRECISION == DBL_MANT_DIG ? r.high * r.high * r.high : 0;
  result.low += exp_series(r.high) + r.high * r.low + cube * cube * INVERSE(720);
  return result;
}

/* exp x with some 16 bits to spare, for |x| up to EXP_LIMIT. */
static Scaled exp_pair(Pair x) {
  struct exp_reduction reduced = reduce_exp(x);
  Pair entry = exp_table[reduced.steps & 127];
  Pair growth = short_product(entry, small_expm1(exact_sum(reduced.rest.high, reduced.rest.low)));
  Pair sum = ordered_sum(entry.high, growth.high);
  return (Scaled){ordered_sum(sum.high, sum.low + entry.low + growth.low), reduced.steps >> 7};
}

static inline Real scale_back(Scaled x) {
  return NAME(scalbn)(rounded(x.value), x.exponent);
}

/* exp x - 1, for |x| up to PRECISION. */
static Pair expm1_pair(Pair x) {
  if (absolute(x.high) < (Real)0.0027) return normalised(small_expm1(x));
  Scaled power = exp_pair(x);
  return add_real(scaled(power.value, power_of_two(power.exponent)), -1);
}

/* x times a constant, where x may be close to underflow. */
static Real tiny_product(Real x, Pair factor) {
  if (x == 0) return x;
  const Real lift = 4 * ALL_INTEGERS * ALL_INTEGERS * ALL_INTEGERS;
  return check_range(nearly(rounded(multiply(widen(x * lift), factor)) / lift));
}

HOT bool is_ordinary_exponent(Real x) {
  return (unsigned)(exponent_of(x) + PRECISION + 4) < PRECISION + 20;
}

/* Any base to a power that is tiny, huge, infinite or a NaN. */
static Real extreme_exp(Real x) {
  if (exponent_of(x) < 0 || isnan(x)) return 1 + x;
  if (isinf(x)) return x > 0 ? x : 0;
  return x > 0 ? overflow(1) : underflow(1);
}

Real NAME(exp)(Real x) {
  if (UNLIKELY(!is_ordinary_exponent(x))) return extreme_exp(x);
  return signed_exp(widen(x), 1);
}

HOT Real exp_in_base(Real x, Pair log_of_base) {
  if (UNLIKELY(!is_ordinary_exponent(x))) return extreme_exp(x);
  return signed_exp(short_product(cut(x), shortened(log_of_base)), 1);
}

Real NAME(exp2)(Real x) {
  /* Whole powers are exact in every rounding mode. */
  if (UNLIKELY(is_ordinary_exponent(x) && x == (int)x)) return NAME(scalbn)(1, (int)x);
  return exp_in_base(x, LN2);
}

Real NAME(exp10)(Real x) {
  return exp_in_base(x, LN10);
}

HOT Real expm1_in_base(Real x, Pair log_of_base, bool is_natural) {
  if (UNLIKELY(!is_ordinary_exponent(x))) {
    if (exponent_of(x) < 0) return tiny_product(x, log_of_base);
    return isless(x, 0) ? -1 : extreme_exp(x);
  }
  Pair power = is_natural ? widen(x) : multiply(widen(x), log_of_base);
  if (power.high > PRECISION) return signed_exp(power, 1);
  return power.high < -PRECISION ? opaque(SMALLEST_NORMAL) - 1 : rounded(expm1_pair(power));
}

Real NAME(expm1)(Real x) {
  return expm1_in_base(x, widen(1), true);
}

Real NAME(exp2m1)(Real x) {
  return expm1_in_base(x, LN2, false);
}

Real NAME(exp10m1)(Real x) {
  return expm1_in_base(x, LN10, false);
}
