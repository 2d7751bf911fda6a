#ifndef _MATH_H
#define _MATH_H

#include <features.h>

typedef float float_t;
typedef double double_t;

#define HUGE_VAL (__builtin_huge_val())
#define HUGE_VALF (__builtin_huge_valf())
#define HUGE_VALL (__builtin_huge_vall())
#ifndef INFINITY
#define INFINITY (__builtin_inff())
#endif
#ifndef NAN
#define NAN (__builtin_nanf(""))
#endif

#define MATH_ERRNO 1
#define MATH_ERREXCEPT 2
#define math_errhandling (MATH_ERRNO | MATH_ERREXCEPT)

/* As in glibc, where these depend on the processor. */
#ifdef __x86_64__
#define __LOGB_OF_ZERO(largest) (-(largest) - 1)
#define __LOGB_OF_NAN(largest) (-(largest) - 1)
#else
#define __LOGB_OF_ZERO(largest) (-(largest))
#define __LOGB_OF_NAN(largest) (largest)
#endif
#define FP_ILOGB0 __LOGB_OF_ZERO(__INT_MAX__)
#define FP_ILOGBNAN __LOGB_OF_NAN(__INT_MAX__)

#define FP_NAN 0
#define FP_INFINITE 1
#define FP_ZERO 2
#define FP_SUBNORMAL 3
#define FP_NORMAL 4

#define fpclassify(x) __builtin_fpclassify(FP_NAN, FP_INFINITE, FP_NORMAL, FP_SUBNORMAL, FP_ZERO, x)
#define isfinite(x) __builtin_isfinite(x)
#define isinf(x) __builtin_isinf_sign(x)
#define isnan(x) __builtin_isnan(x)
#define isnormal(x) __builtin_isnormal(x)
#define signbit(x) __builtin_signbit(x)
#define isgreater(x, y) __builtin_isgreater(x, y)
#define isgreaterequal(x, y) __builtin_isgreaterequal(x, y)
#define isless(x, y) __builtin_isless(x, y)
#define islessequal(x, y) __builtin_islessequal(x, y)
#define islessgreater(x, y) __builtin_islessgreater(x, y)
#define isunordered(x, y) __builtin_isunordered(x, y)

#define __REAL float
#define __NAME(name) name##f
#include <bits/math_functions.h>
#define __REAL double
#define __NAME(name) name
#include <bits/math_functions.h>
#define __REAL long double
#define __NAME(name) name##l
#include <bits/math_functions.h>

#ifdef __USE_ISOC23
#define __STDC_VERSION_MATH_H__ 202311L

#define FP_LLOGB0 __LOGB_OF_ZERO(__LONG_MAX__)
#define FP_LLOGBNAN __LOGB_OF_NAN(__LONG_MAX__)

#define FP_INT_UPWARD 0
#define FP_INT_DOWNWARD 1
#define FP_INT_TOWARDZERO 2
#define FP_INT_TONEARESTFROMZERO 3
#define FP_INT_TONEAREST 4

#define __FOR_TYPE_OF(x, name) \
  (__extension__ _Generic((x), float: name##f, long double: name##l, default: name))
#define iscanonical(x) __FOR_TYPE_OF(x, __iscanonical)(x)
#define issignaling(x) __FOR_TYPE_OF(x, __issignaling)(x)
#define iseqsig(x, y) __iseqsigl(x, y)
#define issubnormal(x) (fpclassify(x) == FP_SUBNORMAL)
#define iszero(x) (fpclassify(x) == FP_ZERO)
int __iseqsigl(long double, long double);

#define __NARROWING(name, parameters)        \
  float f##name(parameters(double));         \
  float f##name##l(parameters(long double)); \
  double d##name##l(parameters(long double))
#define __ONE(type) type
#define __TWO(type) type, type
#define __THREE(type) type, type, type
__NARROWING(add, __TWO);
__NARROWING(sub, __TWO);
__NARROWING(mul, __TWO);
__NARROWING(div, __TWO);
__NARROWING(fma, __THREE);
__NARROWING(sqrt, __ONE);
#undef __NARROWING
#undef __ONE
#undef __TWO
#undef __THREE
#endif

#if defined __USE_MISC || defined __USE_XOPEN
extern int signgam;

#define MAXFLOAT __FLT_MAX__
#define M_E 2.71828182845904523536
#define M_LOG2E 1.44269504088896340736
#define M_LOG10E 0.434294481903251827651
#define M_LN2 0.693147180559945309417
#define M_LN10 2.30258509299404568402
#define M_PI 3.14159265358979323846
#define M_PI_2 1.57079632679489661923
#define M_PI_4 0.785398163397448309616
#define M_1_PI 0.318309886183790671538
#define M_2_PI 0.636619772367581343076
#define M_2_SQRTPI 1.1283791670955125739
#define M_SQRT2 1.4142135623730950488
#define M_SQRT1_2 0.707106781186547524401
#endif

#ifdef __USE_MISC
float lgammaf_r(float, int *);
double lgamma_r(double, int *);
long double lgammal_r(long double, int *);
#endif

#ifdef __USE_GNU
#define M_El 2.718281828459045235360287471352662498L
#define M_LOG2El 1.442695040888963407359924681001892137L
#define M_LOG10El 0.4342944819032518276511289189166050823L
#define M_LN2l 0.6931471805599453094172321214581765681L
#define M_LN10l 2.302585092994045684017991454684364208L
#define M_PIl 3.141592653589793238462643383279502884L
#define M_PI_2l 1.570796326794896619231321691639751442L
#define M_PI_4l 0.785398163397448309615660845819875721L
#define M_1_PIl 0.3183098861837906715377675267450287241L
#define M_2_PIl 0.6366197723675813430755350534900574481L
#define M_2_SQRTPIl 1.128379167095512573896158903121545172L
#define M_SQRT2l 1.414213562373095048801688724209698079L
#define M_SQRT1_2l 0.7071067811865475244008443621048490393L
#endif

#endif
