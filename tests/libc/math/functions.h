/* The functions under test, and the record in which sample.c hands each call to judge.c.
 *
 * A row is: shape, name, the reference in MPFR or MPC, the error allowed in ulps (EXACT means
 * correctly rounded, in every rounding mode), and the range in which the function is of interest.
 */
#define EXACT 0

#define FUNCTIONS(ROW)                              \
  ROW(UNARY, sqrt, sqrt, EXACT, 100)                \
  ROW(UNARY, floor, rint_floor, EXACT, 100)         \
  ROW(UNARY, ceil, rint_ceil, EXACT, 100)           \
  ROW(UNARY, trunc, rint_trunc, EXACT, 100)         \
  ROW(UNARY, round, rint_round, EXACT, 100)         \
  ROW(UNARY, roundeven, rint_roundeven, EXACT, 100) \
  ROW(UNARY, rint, rint, EXACT, 100)                \
  ROW(UNARY, nearbyint, rint, EXACT, 100)           \
  ROW(BINARY, fmod, fmod, EXACT, 100)               \
  ROW(BINARY, remainder, remainder, EXACT, 100)     \
  ROW(BINARY, fdim, dim, EXACT, 100)                \
  ROW(BINARY, fmaximum_num, max, EXACT, 100)        \
  ROW(BINARY, fminimum_num, min, EXACT, 100)        \
  ROW(WITH_COUNT, scalbln, mul_2si, EXACT, 100)     \
  ROW(TERNARY, fma, fma, EXACT, 4)                  \
  ROW(UNARY, asin, asin, 1, 1)                      \
  ROW(UNARY, acos, acos, 1, 1)                      \
  ROW(UNARY, asinpi, asinpi, 1, 1)                  \
  ROW(UNARY, acospi, acospi, 1, 1)                  \
  ROW(UNARY, atanh, atanh, 1, 1)                    \
  ROW(UNARY, sin, sin, 1, 8)                        \
  ROW(UNARY, cos, cos, 1, 8)                        \
  ROW(UNARY, tan, tan, 1, 8)                        \
  ROW(UNARY, sinpi, sinpi, 1, 8)                    \
  ROW(UNARY, cospi, cospi, 1, 8)                    \
  ROW(UNARY, tanpi, tanpi, 1, 8)                    \
  ROW(UNARY, atan, atan, 1, 8)                      \
  ROW(UNARY, atanpi, atanpi, 1, 8)                  \
  ROW(UNARY, log, log, 1, 8)                        \
  ROW(UNARY, log2, log2, 1, 8)                      \
  ROW(UNARY, log10, log10, 1, 8)                    \
  ROW(UNARY, log1p, log1p, 1, 8)                    \
  ROW(UNARY, log2p1, log2p1, 1, 8)                  \
  ROW(UNARY, log10p1, log10p1, 1, 8)                \
  ROW(UNARY, asinh, asinh, 1, 8)                    \
  ROW(UNARY, acosh, acosh, 1, 8)                    \
  ROW(UNARY, cbrt, cbrt, 1, 8)                      \
  ROW(UNARY, rsqrt, rec_sqrt, 1, 8)                 \
  ROW(UNARY, erf, erf, 1, 8)                        \
  ROW(UNARY, lgamma, log_gamma, 1, 8)               \
  ROW(UNARY, tanh, tanh, 1, 8)                      \
  ROW(UNARY, exp, exp, 1, 60)                       \
  ROW(UNARY, exp2, exp2, 1, 60)                     \
  ROW(UNARY, exp10, exp10, 1, 60)                   \
  ROW(UNARY, expm1, expm1, 1, 60)                   \
  ROW(UNARY, exp2m1, exp2m1, 1, 60)                 \
  ROW(UNARY, exp10m1, exp10m1, 1, 60)               \
  ROW(UNARY, sinh, sinh, 1, 60)                     \
  ROW(UNARY, cosh, cosh, 1, 60)                     \
  ROW(UNARY, erfc, erfc, 1, 60)                     \
  ROW(UNARY, tgamma, gamma, 1, 60)                  \
  ROW(UNARY, j0, j0, 1, 60)                         \
  ROW(UNARY, j1, j1, 1, 60)                         \
  ROW(UNARY, y0, y0, 1, 60)                         \
  ROW(UNARY, y1, y1, 1, 60)                         \
  ROW(BINARY, pow, pow, 1, 20)                      \
  ROW(BINARY, powr, powr, 1, 20)                    \
  ROW(BINARY, atan2, atan2, 1, 20)                  \
  ROW(BINARY, atan2pi, atan2pi, 1, 20)              \
  ROW(BINARY, hypot, hypot, 1, 20)                  \
  ROW(WITH_COUNT, pown, pow_si, 1, 4)               \
  ROW(WITH_COUNT, rootn, rootn_si, 1, 4)            \
  ROW(WITH_COUNT, compoundn, compound_by_log, 1, 4) \
  ROW(WITH_ORDER, jn, jn, 1, 120)                   \
  ROW(WITH_ORDER, yn, yn, 1, 120)                   \
  ROW(COMPLEX, cexp, exp, 3, 4)                     \
  ROW(COMPLEX, clog, log, 3, 4)                     \
  ROW(COMPLEX, csqrt, sqrt, 3, 4)                   \
  ROW(COMPLEX, csin, sin, 3, 4)                     \
  ROW(COMPLEX, ccos, cos, 3, 4)                     \
  ROW(COMPLEX, csinh, sinh, 3, 4)                   \
  ROW(COMPLEX, ccosh, cosh, 3, 4)                   \
  ROW(COMPLEX, ctan, tan, 8, 4)                     \
  ROW(COMPLEX, ctanh, tanh, 8, 4)                   \
  ROW(COMPLEX, casin, asin, 8, 4)                   \
  ROW(COMPLEX, cacos, acos, 8, 4)                   \
  ROW(COMPLEX, catan, atan, 8, 4)                   \
  ROW(COMPLEX, casinh, asinh, 8, 4)                 \
  ROW(COMPLEX, cacosh, acosh, 8, 4)                 \
  ROW(COMPLEX, catanh, atanh, 8, 4)

enum shape { UNARY, BINARY, TERNARY, WITH_COUNT, WITH_ORDER, COMPLEX };

enum type { FLOAT, DOUBLE, LONG_DOUBLE };

/* The record is the same on every target, whose own numbers for these differ. */
enum rounding { NEAREST, UPWARD, DOWNWARD, TOWARD_ZERO };

enum exception { INVALID = 1, POLE = 2, OVERFLOWED = 4, UNDERFLOWED = 8, NOT_RECORDED = 16 };

/* The long double of the target that made the record. */
#ifdef JUDGE_BINARY128
typedef _Float128 wide;
#else
typedef long double wide;
#endif

struct call {
  wide x, y, z, result, imaginary_result;
  long long count;
  int function, type, rounding, error_number, exceptions;
};
