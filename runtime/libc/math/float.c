/* The functions of <math.h> and <complex.h> for float. Those that are not exact round the result
 * for double, whose error is far below the last place of a float. A few more are in
 * everyday_float.h. */
#define REAL_IS_FLOAT 1

#include "generic/arithmetic.h"
#include "generic/compare.h"
#include "generic/complex_parts.h"
#include "generic/parts.h"
#include "generic/remainder.h"
#include "generic/rounding.h"
#include "narrow.h"

#define THROUGH_DOUBLE(name, parameters, ...) \
  float name##f parameters {                  \
    return narrow(name(__VA_ARGS__));         \
  }
#define UNARY(name) THROUGH_DOUBLE(name, (float x), x)
#define BINARY(name) THROUGH_DOUBLE(name, (float x, float y), x, y)
#define WITH_COUNT(name) THROUGH_DOUBLE(name, (float x, long long n), x, n)

UNARY(acos)
UNARY(acosh)
UNARY(acospi)
UNARY(asin)
UNARY(asinh)
UNARY(asinpi)
UNARY(atan)
UNARY(atanh)
UNARY(atanpi)
UNARY(cbrt)
UNARY(cosh)
UNARY(cospi)
UNARY(exp10)
UNARY(exp10m1)
UNARY(exp2)
UNARY(exp2m1)
UNARY(expm1)
UNARY(log10)
UNARY(log10p1)
UNARY(log1p)
UNARY(log2)
UNARY(log2p1)
UNARY(logp1)
UNARY(rsqrt)
UNARY(sinh)
UNARY(sinpi)
UNARY(tanh)
UNARY(tanpi)
UNARY(erf)
UNARY(erfc)
UNARY(gamma)
UNARY(lgamma)
UNARY(tgamma)
UNARY(j0)
UNARY(j1)
UNARY(y0)
UNARY(y1)
BINARY(atan2)
BINARY(atan2pi)
BINARY(hypot)
BINARY(powr)
WITH_COUNT(compoundn)
WITH_COUNT(pown)
WITH_COUNT(rootn)
THROUGH_DOUBLE(jn, (int order, float x), order, x)
THROUGH_DOUBLE(yn, (int order, float x), order, x)

float lgammaf_r(float x, int *sign) {
  return narrow(lgamma_r(x, sign));
}

#define COMPLEX(name)          \
  Complex name##f(Complex z) { \
    return name(z);            \
  }

COMPLEX(cacos)
COMPLEX(cacosh)
COMPLEX(casin)
COMPLEX(casinh)
COMPLEX(catan)
COMPLEX(catanh)
COMPLEX(ccos)
COMPLEX(ccosh)
COMPLEX(cexp)
COMPLEX(clog)
COMPLEX(csin)
COMPLEX(csinh)
COMPLEX(csqrt)
COMPLEX(ctan)
COMPLEX(ctanh)

Complex cpowf(Complex base, Complex power) {
  return cpow(base, power);
}
