/* The correctly rounded operations that C has no operator for. */
#pragma once

#include "real.h"

Real NAME(sqrt)(Real x) {
  /* The built-in calls this very function when its result is a NaN. */
  if (UNLIKELY(isnan(x))) return x + x;
  return x < 0 ? domain_error() : square_root(x);
}

/* Long double's is in fused.c. */
#if !REAL_IS_LONG_DOUBLE
Real NAME(fma)(Real x, Real y, Real z) {
  if (LIKELY(CPU_HAS_FMA)) {
    CPU_FMA(x, y, z);
    return x;
  }
  return _Generic(x, float: ffmal, double: dfmal)(x, y, z);
}
#endif
