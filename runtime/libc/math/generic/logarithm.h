/* Logarithms. With x = 2^e * m, and a short number v near 1 / m from a table, log x is
 * e ln 2 - log v + log(1 + r), where r = m v - 1 is exact and below 0.003. */
#pragma once

#include "exponential.h"

struct log_reduction {
  /* e ln 2 - log v, whose high part is exact. */
  Pair base;
  Real r;
};

HOT bool is_positive_normal(Real x) {
  return to_bits(x) - LEADING_BIT < INFINITY_BITS - LEADING_BIT;
}

/* Reduces x * 2^twos, for a positive normal x. */
HOT struct log_reduction reduce_log(Real x, int twos) {
  /* Rounding to 8 bits may carry into the exponent, so numbers just under 1 have e = 0. */
  const Bits row_unit = LEADING_BIT >> 8;
  Bits nearest = (to_bits(x) + row_unit / 2) & -row_unit;
  Bits excess = (nearest & INFINITY_BITS) - BIAS * LEADING_BIT;
  Real m = from_bits(to_bits(x) - excess), centre = from_bits(nearest - excess);
  Real e = (int)(nearest >> FRACTION_BITS) - BIAS + twos;
  const struct log_row *row = &log_table[nearest / row_unit % 256];
  return (struct log_reduction){{e * LOG_STEP_1 + row->log.high, e * LOG_STEP_2 + row->log.low},
                                (m - centre) * row->inverse + (centre * row->inverse - 1)};
}

/* log(1 + r) - r + r² / 2. */
HOT Real log_series(Real r) {
  Real square = r * r;
  Real last = -INVERSE(8) PLUS_WIDER_TERMS(r, INVERSE(9), -INVERSE(10), INVERSE(11), -INVERSE(12),
                                           INVERSE(13), -INVERSE(14), INVERSE(15), -INVERSE(16));
  return square * r *
         (INVERSE(3) - r * INVERSE(4) + square * (INVERSE(5) - r * INVERSE(6)) +
          square * square * (INVERSE(7) + r * last));
}

/* The logarithm with some 17 bits to spare, which pow needs. */
HOT Pair finish_log(struct log_reduction reduced) {
  Real r = reduced.r;
  Pair parts = cut(r);
  Pair linear = ordered_sum(reduced.base.high, r);
  Pair sum = ordered_sum(linear.high, parts.high * parts.high * -INVERSE(2));
  Real rest = reduced.base.low + linear.low - parts.low * (parts.high + r) * INVERSE(2);
  return ordered_sum(sum.high, rest + sum.low + log_series(r));
}

/* For a finite x above 0. */
HOT struct log_reduction reduce_any_log(Real x) {
  if (UNLIKELY(x < SMALLEST_NORMAL)) return reduce_log(x * ALL_INTEGERS, -FRACTION_BITS);
  return reduce_log(x, 0);
}

static Pair log_of(Real x) {
  return finish_log(reduce_any_log(x));
}

static Pair log_pair(Pair x) {
  return add_real(log_of(x.high), x.low / x.high);
}

/* log(1 + x), for a finite x above -1. */
static Pair log1p_pair(Pair x) {
  if (absolute(x.high) < EPSILON * EPSILON) return x;
  if (x.high > ALL_INTEGERS * ALL_INTEGERS) return log_of(x.high);
  if (absolute(x.high) > (Real)0x1p-10) return log_pair(add_real(x, 1));
  return add_real(finish_log((struct log_reduction){widen(0), x.high}), x.low / (1 + x.high));
}

HOT bool has_finite_log(Real x) {
  return to_bits(x) - 1 < INFINITY_BITS - 1;
}

static Real exceptional_log(Real x) {
  if (x == 0) return pole_error(-1);
  return isless(x, 0) ? domain_error() : x + x;
}

/* The logarithm with some 7 bits to spare, not normal. */
HOT Pair quick_log(struct log_reduction reduced) {
  Real r = reduced.r;
  Pair sum = ordered_sum(reduced.base.high, r);
  return (Pair){sum.high, reduced.base.low - r * r * INVERSE(2) + sum.low + log_series(r)};
}

Real NAME(log)(Real x) {
  if (UNLIKELY(!is_positive_normal(x)))
    return has_finite_log(x) ? log_of(x).high : exceptional_log(x);
  /* Rounding downward would make the sum -0. */
  return UNLIKELY(x == 1) ? 0 : rounded(quick_log(reduce_log(x, 0)));
}

HOT Real log_in_base(Real x, Pair factor) {
  if (UNLIKELY(!has_finite_log(x))) return exceptional_log(x);
  if (UNLIKELY(x == 1)) return 0;
  return rounded(short_product(shortened(quick_log(reduce_any_log(x))), shortened(factor)));
}

Real NAME(log2)(Real x) {
  /* Whole logarithms are exact in every rounding mode. */
  if (UNLIKELY((to_bits(x) & FRACTION_MASK) == 0 && is_positive_normal(x))) return exponent_of(x);
  return log_in_base(x, INVERSE_LN2);
}

Real NAME(log10)(Real x) {
  return log_in_base(x, INVERSE_LN10);
}

HOT Real log1p_in_base(Real x, Pair factor, bool is_natural) {
  if (!isgreater(x, -1) || isinf(x)) return exceptional_log(x + 1);
  if (absolute(x) < EPSILON * EPSILON) return tiny_product(x, factor);
  Pair natural = log1p_pair(widen(x));
  return rounded(is_natural ? natural : multiply(natural, factor));
}

Real NAME(log1p)(Real x) {
  return log1p_in_base(x, widen(1), true);
}

SYNONYM(logp1, log1p);

Real NAME(log2p1)(Real x) {
  return log1p_in_base(x, INVERSE_LN2, false);
}

Real NAME(log10p1)(Real x) {
  return log1p_in_base(x, INVERSE_LN10, false);
}
