/* Operations that round once to a narrower type. Each is done in long double, rounding "to odd":
 * toward zero, with the last bit set if anything was lost. Rounding that again does no harm. */
#define REAL_IS_LONG_DOUBLE 1

#include "generic/real.h"

enum operation { ADD, MULTIPLY, DIVIDE, FUSE, ROOT };

static NOINLINE Real operate(enum operation operation, Real x, Real y, Real z) {
  switch (operation) {
  case ADD: return opaque(x) + y;
  case MULTIPLY: return opaque(x) * y;
  case DIVIDE: return opaque(x) / y;
  case FUSE: return fmal(x, y, z);
  default: return sqrtl(x);
  }
}

#if FE_ALL_EXCEPT
static Real round_to_odd(enum operation operation, Real x, Real y, Real z) {
  fenv_t saved;
  feholdexcept(&saved);
  fesetround(FE_TOWARDZERO);
  Real truncated = operate(operation, x, y, z);
  int raised = fetestexcept(FE_ALL_EXCEPT);
  fesetenv(&saved);
  if (raised & FE_INEXACT) return from_bits(to_bits(truncated) | 1);
  if (raised & FE_INVALID && !isunordered(x, y) && !isnan(z)) errno = EDOM;
  if (raised & FE_DIVBYZERO) errno = ERANGE;
  /* Again in the caller's environment, for its exceptions and its sign of 0. */
  return operate(operation, x, y, z);
}
#else
/* Without rounding modes, a quotient or a root is corrected by the sign of what it leaves over. */
static Real round_to_odd(enum operation operation, Real x, Real y, Real z) {
  Real nearest = operate(operation, x, y, z);
  if (isnan(nearest) && !isunordered(x, y) && !isnan(z)) errno = EDOM;
  if (operation == DIVIDE && y == 0 && isfinite(x) && x != 0) errno = ERANGE;
  if (!isfinite(x) || !isfinite(y) || !isfinite(z) || isnan(nearest)) return nearest;
  if (operation == ADD) return __fuse(x, 1, y, true);
  if (operation == FUSE) return __fuse(x, y, z, true);
  if (x == 0 || (y == 0 && operation != ROOT)) return nearest;
  if (operation == MULTIPLY) return __fuse(x, y, 0, true);
  if (isinf(nearest)) return with_sign_of(LARGEST, nearest);
  Real rest = __fuse(-nearest, operation == ROOT ? nearest : y, x, true);
  bool is_too_large = (rest < 0) != (x < 0);
  return rest == 0 ? nearest : from_bits((to_bits(nearest) - is_too_large) | 1);
}
#endif

#define NARROWING(Narrow, name, parameters, ...)          \
  Narrow name parameters {                                \
    Real wide = round_to_odd(__VA_ARGS__);                \
    Narrow result = wide;                                 \
    if (isfinite(wide) && wide != 0) check_range(result); \
    return result;                                        \
  }

#define ALL_OPERATIONS(Narrow, prefix, Wide, suffix)                              \
  NARROWING(Narrow, prefix##add##suffix, (Wide x, Wide y), ADD, x, y, 0)          \
  NARROWING(Narrow, prefix##sub##suffix, (Wide x, Wide y), ADD, x, -y, 0)         \
  NARROWING(Narrow, prefix##mul##suffix, (Wide x, Wide y), MULTIPLY, x, y, 0)     \
  NARROWING(Narrow, prefix##div##suffix, (Wide x, Wide y), DIVIDE, x, y, 0)       \
  NARROWING(Narrow, prefix##fma##suffix, (Wide x, Wide y, Wide z), FUSE, x, y, z) \
  NARROWING(Narrow, prefix##sqrt##suffix, (Wide x), ROOT, x, 0, 0)

ALL_OPERATIONS(float, f, double, )
ALL_OPERATIONS(float, f, long double, l)
ALL_OPERATIONS(double, d, long double, l)
