/* Prints what must not differ from glibc: the exact functions that MPFR lacks, on awkward values,
 * and the complex functions on the zeros, infinities and NaNs of Annex G. */
#include "../check.h"
#include <complex.h>
#include <fenv.h>
#include <float.h>
#include <math.h>

/* glibc defines it only for gcc. */
#ifndef CMPLX
#define CMPLX(x, y) __builtin_complex((double)(x), (double)(y))
#endif

static const long double values[] = {
    0,        -0.0,      0.5,           -0.5,      1,
    -1,       2.5,       -3.5,          1 / 3.0L,  0x1.000001000000001p0L,
    0x1p63,   -0x1p63,   FLT_TRUE_MIN,  FLT_MAX,   -DBL_TRUE_MIN,
    DBL_MIN,  DBL_MAX,   LDBL_TRUE_MIN, -LDBL_MIN, LDBL_MAX,
    INFINITY, -INFINITY, NAN,
};

/* glibc defines only three bits of the quotient, and may carry out of them. */
#define QUOTIENT(f, x, y) (isnan(f(x, y, &count)) ? 0 : count % 8)

/* What an integer that does not fit becomes is left open. */
#define IN_RANGE(call)                      \
  ({                                        \
    long long integer = call;               \
    fetestexcept(FE_INVALID) ? 0 : integer; \
  })

#define SHOW(call)                                                                              \
  do {                                                                                          \
    feclearexcept(FE_ALL_EXCEPT);                                                               \
    volatile long double result = call;                                                         \
    int raised = fetestexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW);                         \
    printf("%s %zu %zu: %La %x\n", #call, first, second, isnan(result) ? NAN : result, raised); \
  } while (0)

#define SHOW_EXACT(Real, s)                                      \
  do {                                                           \
    Real x = values[first], y = values[second], whole;           \
    int count;                                                   \
    SHOW(nextafter##s(x, y));                                    \
    SHOW(nexttoward##s(x, values[second]));                      \
    SHOW(QUOTIENT(remquo##s, x, y));                             \
    SHOW(fmaximum##s(x, y));                                     \
    SHOW(fminimum##s(x, y));                                     \
    SHOW(fmaximum_mag##s(x, y));                                 \
    SHOW(fminimum_mag_num##s(x, y));                             \
    SHOW(totalorder##s(&x, &y));                                 \
    SHOW(totalordermag##s(&x, &y));                              \
    if (second > 0) break;                                       \
    SHOW(frexp##s(x, &count) + count);                           \
    SHOW(modf##s(x, &whole));                                    \
    SHOW(whole);                                                 \
    SHOW(logb##s(x));                                            \
    SHOW(ilogb##s(x));                                           \
    SHOW(llogb##s(x));                                           \
    SHOW(nextup##s(x));                                          \
    SHOW(nextdown##s(x));                                        \
    SHOW(IN_RANGE(lrint##s(x)));                                 \
    SHOW(IN_RANGE(llround##s(x)));                               \
    SHOW(setpayload##s(&whole, x) ? -1 : getpayload##s(&whole)); \
  } while (0)

static void show_exact(size_t first, size_t second) {
  SHOW_EXACT(float, f);
  SHOW_EXACT(double, );
  SHOW_EXACT(long double, l);
  long double x = values[first], y = values[second];
  volatile double a = x, b = y;
  SHOW(fadd(a, b));
  SHOW(fsubl(x, y));
  SHOW(dmull(x, y));
  SHOW(fdiv(a, b));
  SHOW(dsqrtl(x));
  SHOW(dfmal(x, y, 1));
}

static void show_part(long double part, int has_sign) {
  printf(" %.3Lg", has_sign && !isnan(part) ? part : fabsl(part));
}

/* Annex G leaves many signs open where a part of the argument is not finite. */
#define SHOW_COMPLEX(name, has_signs)                                  \
  do {                                                                 \
    long double complex results[] = {name##f(z), name(z), name##l(z)}; \
    printf("%s %g %g:", #name, creal(z), cimag(z));                    \
    for (int index = 0; index < 3; index++) {                          \
      show_part(creall(results[index]), has_signs);                    \
      show_part(cimagl(results[index]), has_signs);                    \
    }                                                                  \
    putchar('\n');                                                     \
  } while (0)

static void show_complex(double complex z) {
  int x_finite = isfinite(creal(z)), y_finite = isfinite(cimag(z));
  int no_nan = !isnan(creal(z)) && !isnan(cimag(z));
  SHOW_COMPLEX(cexp, y_finite);
  SHOW_COMPLEX(ccosh, y_finite && no_nan);
  SHOW_COMPLEX(csinh, y_finite);
  SHOW_COMPLEX(ctanh, y_finite);
  SHOW_COMPLEX(ccos, x_finite && no_nan);
  SHOW_COMPLEX(csin, x_finite);
  SHOW_COMPLEX(ctan, x_finite);
  SHOW_COMPLEX(clog, 1);
  SHOW_COMPLEX(cproj, 1);
  SHOW_COMPLEX(csqrt, no_nan);
  SHOW_COMPLEX(casin, no_nan);
  SHOW_COMPLEX(cacos, no_nan);
  SHOW_COMPLEX(catan, no_nan);
  SHOW_COMPLEX(casinh, no_nan);
  SHOW_COMPLEX(cacosh, no_nan);
  SHOW_COMPLEX(catanh, no_nan);
}

int main(void) {
  for (size_t first = 0; first < LENGTH_OF(values); first++) {
    for (size_t second = 0; second < LENGTH_OF(values); second++) show_exact(first, second);
  }
  static const double parts[] = {0,      -0.0,  1,       -1,       2,         -2, 710,
                                 1e-300, -1e30, FLT_MAX, INFINITY, -INFINITY, NAN};
  for (size_t first = 0; first < LENGTH_OF(parts); first++) {
    for (size_t second = 0; second < LENGTH_OF(parts); second++)
      show_complex(CMPLX(parts[first], parts[second]));
  }
}
