/* Powers and roots, as exp(y log x) with the product held in a pair. The result is so close before
 * its last rounding that a power which Real can hold comes out exactly. */
#pragma once

#include "logarithm.h"
#include "rounding.h"

/* Outside this range, y log x is negligible or out of range for every x but 1. */
HOT bool is_ordinary_power(Real y) {
  return (unsigned)(exponent_of(y) + PRECISION + 20) < 2 * (PRECISION + 20);
}

/* 0 or infinity to a finite power that is not 0. */
static Real extreme_power(Real x, bool is_negative_power, Real sign) {
  if (x == 0 && is_negative_power) return pole_error(sign);
  return with_sign_of((x == 0) == is_negative_power ? INFINITY : 0, sign);
}

static NOINLINE Real unusual_pow(Real x, Real y) {
  if (y == 0 || x == 1) return 1;
  if (isunordered(x, y)) return x + y;
  Real size = absolute(x);
  bool grows = (size > 1) == (y > 0);
  if (isinf(y)) return size == 1 ? 1 : grows ? INFINITY : 0;
  Real sign = signbit(x) && is_odd_integer(y) ? -1 : 1;
  if (x == 0 || isinf(x)) return extreme_power(x, y < 0, sign);
  if (x < 0 && !is_integer(y)) return domain_error();
  if (size == 1) return sign;
  if (is_ordinary_power(y)) return signed_exp(multiply(log_of(size), widen(y)), sign);
  if (absolute(y) < 1) return 1 + (size > 1 ? y : -y);
  return grows ? overflow(sign) : underflow(sign);
}

Real NAME(pow)(Real x, Real y) {
  if (UNLIKELY(!is_positive_normal(x) || !is_ordinary_power(y))) return unusual_pow(x, y);
  return signed_exp(short_product(shortened(finish_log(reduce_log(x, 0))), cut(y)), 1);
}

Real NAME(powr)(Real x, Real y) {
  if (isless(x, 0)) return domain_error();
  if (isunordered(x, y)) return x + y;
  if ((y == 0 && (x == 0 || isinf(x))) || (x == 1 && isinf(y))) return domain_error();
  return NAME(pow)(absolute(x), y);
}

Real NAME(pown)(Real x, long long n) {
  if (n == 0) return 1;
  if (isnan(x)) return x + x;
  Real sign = signbit(x) && n % 2 ? -1 : 1;
  if (x == 0 || isinf(x)) return extreme_power(x, n < 0, sign);
  return signed_exp(multiply(log_of(absolute(x)), integer_pair(n)), sign);
}

Real NAME(compoundn)(Real x, long long n) {
  if (isless(x, -1)) return domain_error();
  if (n == 0 || !isfinite(x) || x == -1) return NAME(pown)(x + 1, n);
  if (absolute(x) < EPSILON * EPSILON * (Real)0x1p-64) return 1 + x;
  return signed_exp(multiply(log1p_pair(widen(x)), integer_pair(n)), 1);
}

Real NAME(rootn)(Real x, long long n) {
  if (n == 0 || (n % 2 == 0 && isless(x, 0))) return domain_error();
  if (!is_finite_nonzero(x)) return NAME(pown)(x, n);
  return signed_exp(divide(log_of(absolute(x)), integer_pair(n)), with_sign_of(1, x));
}

Real NAME(cbrt)(Real x) {
  if (!is_finite_nonzero(x)) return x + x;
  const Pair third = {0x1.555555p-2, INVERSE(3) * (Real)0x1p-26};
  return signed_exp(short_product(shortened(quick_log(reduce_any_log(absolute(x)))), third),
                    with_sign_of(1, x));
}

Real NAME(rsqrt)(Real x) {
  if (!has_finite_log(x)) return x == 0 ? pole_error(x) : 1 / NAME(sqrt)(x);
  int exponent = unpack(x).exponent;
  Pair root = pair_root(widen(with_exponent(x, exponent & 1)));
  return rounded(divide(widen(1), root)) * power_of_two(-(exponent >> 1));
}

HOT Pair sum_of_squares(Real x, Real y) {
  return add(exact_product(x, x), exact_product(y, y));
}

Real NAME(hypot)(Real x, Real y) {
  if (UNLIKELY(!isfinite(x) || !isfinite(y))) return isinf(x) || isinf(y) ? INFINITY : x + y;
  Real larger = MAX(absolute(x), absolute(y)), smaller = MIN(absolute(x), absolute(y));
  int exponent = exponent_of(larger);
  if (smaller == 0 || exponent - exponent_of(smaller) > PRECISION) return larger + smaller;
  if (LIKELY(__builtin_abs(exponent) < BIAS / 4))
    return rounded(pair_root(sum_of_squares(larger, smaller)));
  Pair sum = sum_of_squares(NAME(scalbn)(larger, -exponent), NAME(scalbn)(smaller, -exponent));
  return scale_back((Scaled){pair_root(sum), exponent});
}
