/* The environment, the type-generic macros, and what neither MPFR nor glibc can vouch for. */
#include "../check.h"
#include <fenv.h>
#include <float.h>
#include <signal.h>
#include <sys/wait.h>
#include <tgmath.h>
#include <unistd.h>

#define HAS_TYPE(expression, type) _Generic(expression, type: 1, default: 0)

static volatile double one = 1, three = 3, zero = 0;
static volatile long double wide_one = 1;

#if FE_ALL_EXCEPT
static void check_flags(void) {
  feclearexcept(FE_ALL_EXCEPT);
  CHECK(floor(one + 0.5) == 1 && nearbyint(one + 0.5) == 2 && nearbyint(wide_one + 0.5) == 2);
  volatile double nan = NAN;
  volatile long double wide_nan = NAN;
  CHECK(!isfinite(nan) && !isnormal(nan) && !isless(nan, one) && !isgreaterequal(one, nan));
  CHECK(!isfinite(wide_nan) && fpclassify(wide_nan) == FP_NAN && !islessequal(wide_nan, one));
  CHECK(fetestexcept(FE_ALL_EXCEPT) == 0);
  CHECK(rint(one + 0.5) == 2 && fetestexcept(FE_ALL_EXCEPT) == FE_INEXACT);
  volatile long double infinite = wide_one / zero;
  fexcept_t flags;
  fegetexceptflag(&flags, FE_ALL_EXCEPT);
  feclearexcept(FE_INEXACT);
  CHECK(isinf(infinite) && fetestexcept(FE_ALL_EXCEPT) == FE_DIVBYZERO);
  CHECK(fetestexceptflag(&flags, FE_INEXACT | FE_INVALID) == FE_INEXACT);
  fenv_t saved;
  feholdexcept(&saved);
  feraiseexcept(FE_OVERFLOW);
  CHECK(fetestexcept(FE_ALL_EXCEPT) == FE_OVERFLOW);
  feupdateenv(&saved);
  CHECK(fetestexcept(FE_ALL_EXCEPT) == (FE_OVERFLOW | FE_DIVBYZERO));
  fesetenv(FE_DFL_ENV);
  CHECK(fetestexcept(FE_ALL_EXCEPT) == 0);
}

static void check_rounding_modes(void) {
  CHECK(fesetround(FE_UPWARD) == 0 && fesetround(-1) != 0 && fegetround() == FE_UPWARD);
  volatile double above = one / three;
  volatile long double wide_above = wide_one / three;
  fesetround(FE_DOWNWARD);
  CHECK(nextup(one / three) == above && nextup(wide_one / three) == wide_above);
  fesetmode(FE_DFL_MODE);
  CHECK(fegetround() == FE_TONEAREST && fetestexcept(FE_INEXACT));
}

static void check_traps(void) {
  /* RISC-V and most AArch64 processors have none. */
  if (feenableexcept(FE_INVALID) == -1) return CHECK(fegetexcept() == 0);
  if (fork() == 0) {
    log(-one);
    _exit(0);
  }
  int status;
  CHECK(wait(&status) > 0 && WIFSIGNALED(status) && WTERMSIG(status) == SIGFPE);
  fedisableexcept(FE_INVALID);
}

static void check_environment(void) {
  check_flags();
  check_rounding_modes();
  check_traps();
  feclearexcept(FE_ALL_EXCEPT);
  CHECK(fromfpx(1.5, FP_INT_DOWNWARD, 99999) == 1 && fetestexcept(FE_ALL_EXCEPT) == FE_INEXACT);
}
#else
static void check_environment(void) {
  CHECK(fegetround() == FE_TONEAREST && fesetround(FE_TONEAREST) == 0 && fesetround(1) != 0);
}
#endif

/* Each exact result is just past a midpoint of the narrow type, by less than a long double shows.
 */
static void check_single_rounding(void) {
  long double midpoint = 1 + 0x1p-24L, tiny = 0x1p-200L * wide_one;
  CHECK(faddl(midpoint, tiny) == 1 + 0x1p-23f && fsubl(midpoint, tiny) == 1);
  CHECK(fma(one + 0x1p-52, 1.5, -0x1p-200) == 1.5 + 0x1p-52);
  CHECK(fdivl(nextupl(3 * midpoint), three) == 1 + 0x1p-23f && fdivl(-3 * midpoint, three) == -1);
  CHECK(fsqrtl(nextupl(midpoint * midpoint)) == 1 + 0x1p-23f);
  CHECK(fsqrtl(nextdownl(midpoint * midpoint)) == 1);
}

static void check_type_generic_macros(void) {
  CHECK(HAS_TYPE(sin(1.0f), float) && HAS_TYPE(sin(1), double) && HAS_TYPE(pow(1.0f, 1), double));
  CHECK(HAS_TYPE(fabs(1.0f * I), float) && HAS_TYPE(ldexp(1.0L, 1), long double));
  CHECK(HAS_TYPE(nexttoward(1.0f, 1.0L), float) && HAS_TYPE(fadd(1, 1.0L), float));
  CHECK(sqrt(CMPLX(-4, 0)) == 2 * I && cimag(3) == 0 && pown(2, 10) == 1024);
  CHECK(fabs(pow(I, 2) + 1) < 1e-6);
}

static void check_integer_widths(void) {
  CHECK(fromfp(-128.5, FP_INT_TONEAREST, 8) == -128 && ufromfp(254.1, FP_INT_UPWARD, 8) == 255);
  CHECK(isnan(fromfp(127.5, FP_INT_TONEARESTFROMZERO, 8)) && isnan(ufromfp(-1, FP_INT_UPWARD, 8)));
}

static void check_nans(void) {
  double tagged = nan("0x2a"), signalling;
  CHECK(getpayload(&tagged) == 42 && !issignaling(tagged) && iscanonical(wide_one));
  CHECK(setpayloadsig(&signalling, 7) == 0 && issignaling(signalling));
  CHECK(canonicalize(&tagged, &signalling) == 0 && isnan(tagged) && !issignaling(tagged));
  CHECK(!iseqsig(tagged, tagged) && errno == EDOM);
}

static void check_exact_results(void) {
  double power = 1, factorial = 1;
  for (int n = 1; n <= 22; n++) {
    power *= 10;
    CHECK(pow(10, n) == power && exp10(n) == power && log10(power) == n && cbrt(n * n * n) == n);
    CHECK(tgamma(n) == factorial);
    factorial *= n;
  }
  CHECK(lgamma(-0.5) > 0 && signgam == -1 && lgamma(-1.5) > 0 && signgam == 1);
}

int main(void) {
  check_environment();
  check_single_rounding();
  check_type_generic_macros();
  check_integer_widths();
  check_nans();
  check_exact_results();
}
