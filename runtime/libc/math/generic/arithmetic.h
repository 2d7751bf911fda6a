/* The correctly rounded operations that C has no operator for. */
#pragma once

#include "pair.h"

Real NAME(sqrt)(Real x) {
  /* The built-in calls this very function when its result is a NaN. */
  if (UNLIKELY(isnan(x))) return x + x;
  return x < 0 ? domain_error() : square_root(x);
}

/* Long double's is in fused.c. */
#if !REAL_IS_LONG_DOUBLE
static inline bool is_far_from_limits(Real x) {
  return (unsigned)(exponent_of(x) + BIAS / 4) <= BIAS / 2;
}

/* Boldo and Melquiond's method, which needs rounding to nearest and no underflow: the small terms
 * are summed with rounding to odd, so that the last addition rounds as the exact sum would. */
static inline Real fuse_in_pairs(Real x, Real y, Real z) {
  Pair product = exact_product(x, y), sum = exact_sum(z, product.high);
  Pair rest = exact_sum(sum.low, product.low);
  if (rest.low == 0) return sum.high + rest.high;
  return sum.high + from_bits((to_bits(rest.high) - ((rest.low < 0) != (rest.high < 0))) | 1);
}

Real NAME(fma)(Real x, Real y, Real z) {
  if (LIKELY(CPU_HAS_FMA)) {
    CPU_FMA(x, y, z);
    return x;
  }
  if (FE_ALL_EXCEPT == 0 && is_far_from_limits(x) && is_far_from_limits(y) && is_far_from_limits(z))
    return fuse_in_pairs(x, y, z);
  return _Generic(x, float: ffmal, double: dfmal)(x, y, z);
}
#endif
