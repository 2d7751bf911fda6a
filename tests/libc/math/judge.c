/* Reads sample.c's records, and checks each result, errno and set of exceptions against MPFR and
 * MPC. Prints every function's largest error, and faults on standard error. Built by gcc. */
#include "functions.h"
#include <errno.h>
#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef JUDGE_BINARY128
#define MPFR_WANT_FLOAT128
#define WIDE_PRECISION 113
#define mpfr_set_wide mpfr_set_float128
#define mpfr_get_wide mpfr_get_float128
#else
#define WIDE_PRECISION LDBL_MANT_DIG
#define mpfr_set_wide mpfr_set_ld
#define mpfr_get_wide mpfr_get_ld
#endif

#include <mpc.h>

/* The error allowed of an inexact function when rounding is not to nearest. */
#define DIRECTED_TOLERANCE 3
#define SPARE_BITS 16

static mpfr_t x, y, z, expected, expected_imaginary, difference;
static mpc_t complex_argument, complex_result;

static int mpfr_log_gamma(mpfr_t result, mpfr_t argument, mpfr_rnd_t mode) {
  return mpfr_lgamma(result, &(int){0}, argument, mode);
}

/* MPFR's own function runs out of memory on large counts. */
static int mpfr_compound_by_log(mpfr_t result, mpfr_t rate, long count, mpfr_rnd_t mode) {
  if (labs(count) < 10 || !mpfr_regular_p(rate) || mpfr_cmp_si(rate, -1) <= 0)
    return mpfr_compound_si(result, rate, count, mode);
  mpfr_log1p(difference, rate, MPFR_RNDN);
  mpfr_mul_si(difference, difference, count, MPFR_RNDN);
  return mpfr_exp(result, difference, mode);
}

/* MPFR runs out of memory on a negative order with a large argument. */
static int evaluate_with_order(int (*function)(mpfr_ptr, long, mpfr_srcptr, mpfr_rnd_t), long order,
                               mpfr_rnd_t mode) {
  function(expected, labs(order), x, MPFR_RNDN);
  return mpfr_mul_si(expected, expected, order < 0 && order % 2 ? -1 : 1, mode);
}

static int evaluate_complex(int (*function)(mpc_ptr, mpc_srcptr, mpc_rnd_t)) {
  mpc_set_prec(complex_result, mpfr_get_prec(expected));
  mpc_set_fr_fr(complex_argument, x, y, MPC_RNDNN);
  function(complex_result, complex_argument, MPC_RNDNN);
  mpc_imag(expected_imaginary, complex_result, MPFR_RNDN);
  return mpc_real(expected, complex_result, MPFR_RNDN);
}

#define EVALUATE_UNARY(f) mpfr_##f(expected, x, mode)
#define EVALUATE_BINARY(f) mpfr_##f(expected, x, y, mode)
#define EVALUATE_TERNARY(f) mpfr_##f(expected, x, y, z, mode)
#define EVALUATE_WITH_COUNT(f) mpfr_##f(expected, x, count, mode)
#define EVALUATE_WITH_ORDER(f) evaluate_with_order(mpfr_##f, count, mode)
#define EVALUATE_COMPLEX(f) evaluate_complex(mpc_##f)

#define DEFINE_REFERENCE(shape, name, reference, tolerance, range) \
  static int reference_##name(long count, mpfr_rnd_t mode) {       \
    return EVALUATE_##shape(reference);                            \
  }
FUNCTIONS(DEFINE_REFERENCE)

#define DESCRIBE(shape, name, reference, tolerance, range) \
  {#name, reference_##name, shape, tolerance},

static struct function {
  const char *name;
  int (*evaluate)(long, mpfr_rnd_t);
  int shape, tolerance, faults;
  double worst[3];
} functions[] = {FUNCTIONS(DESCRIBE)};

static const struct format {
  const char *suffix;
  int precision, largest_exponent;
} formats[] = {{"f", FLT_MANT_DIG, FLT_MAX_EXP},
               {"", DBL_MANT_DIG, DBL_MAX_EXP},
               {"l", WIDE_PRECISION, LDBL_MAX_EXP}};

static void fault(const struct call *call, const char *what) {
  struct function *function = &functions[call->function];
  if (function->faults++ >= 4) return;
  mpfr_fprintf(
      stderr,
      "%s%s: %s: x %Ra y %Ra z %Ra count %lld rounding %#x gave %La %La, errno %d, exceptions %#x; expected %Ra %Ra\n",
      function->name, formats[call->type].suffix, what, x, y, z, call->count, call->rounding,
      (long double)call->result, (long double)call->imaginary_result, call->error_number,
      call->exceptions, expected, expected_imaginary);
}

static wide to_type(mpfr_t value, int type, mpfr_rnd_t mode) {
  if (type == FLOAT) return mpfr_get_flt(value, mode);
  if (type == DOUBLE) return mpfr_get_d(value, mode);
  wide result = mpfr_get_wide(value, mode);
  /* mpfr_get_float128 overflows to infinity in every mode. */
  bool goes_inward = mode == MPFR_RNDZ || mode == (result > 0 ? MPFR_RNDD : MPFR_RNDU);
  if (WIDE_PRECISION == 113 && isinf(result) && !mpfr_inf_p(value) && goes_inward)
    return result > 0 ? __FLT128_MAX__ : -__FLT128_MAX__;
  return result;
}

static bool is_same(wide a, wide b) {
  return isnan(a) ? isnan(b) : a == b && !signbit(a) == !signbit(b);
}

static double error_in_ulps(wide actual, mpfr_t exact, int type) {
  const struct format *format = &formats[type];
  wide nearest = to_type(exact, type, MPFR_RNDN);
  if (!mpfr_regular_p(exact) || !isfinite(nearest) || !isfinite(actual) ||
      !signbit(actual) != !signbit(nearest))
    return is_same(actual, nearest) ? 0 : INFINITY;
  long exponent = fmax(mpfr_get_exp(exact), 3 - format->largest_exponent);
  mpfr_set_wide(difference, actual, MPFR_RNDN);
  mpfr_sub(difference, difference, exact, MPFR_RNDN);
  mpfr_mul_2si(difference, difference, format->precision - exponent, MPFR_RNDN);
  return fabs(mpfr_get_d(difference, MPFR_RNDN));
}

static void check_signals(const struct call *call, bool has_nan_argument, bool is_pole) {
  int exceptions = 0;
  wide nearest = to_type(expected, call->type, MPFR_RNDN);
  if (is_pole)
    exceptions = POLE;
  else if (isnan(nearest) && !has_nan_argument)
    exceptions = INVALID;
  else if (isinf(nearest) && (mpfr_regular_p(expected) || mpfr_overflow_p()))
    exceptions = OVERFLOWED;
  else if (call->result == 0 && (mpfr_regular_p(expected) || mpfr_underflow_p()))
    exceptions = UNDERFLOWED;
  /* With a NaN argument, "invalid" is optional. */
  int checked = POLE | OVERFLOWED |
                (has_nan_argument && functions[call->function].shape != UNARY ? 0 : INVALID);
  if (call->exceptions != NOT_RECORDED && (call->exceptions & (checked | exceptions)) != exceptions)
    fault(call, "wrong exceptions");
  int number = exceptions == INVALID ? EDOM : exceptions ? ERANGE : 0;
  bool may_differ = has_nan_argument || functions[call->function].shape == TERNARY;
  if (call->error_number != number && !may_differ) fault(call, "wrong errno");
}

static bool is_within(wide x, wide least, wide greatest) {
  return x == 0 || (__builtin_fabsf128(x) >= least && __builtin_fabsf128(x) <= greatest);
}

/* The references take seconds over some arguments. Annex G's are left to special-values.c. */
static bool is_affordable(const struct call *call, const struct function *function) {
  if (function->shape == WITH_ORDER) return !is_within(call->x, 200, 1e5) || call->x == 0;
  if (function->shape != COMPLEX) return true;
  /* MPC 1.3.1 never finishes the arcsine of 1.25 - 0.75i, and the like. */
  if (__builtin_fabsf128(__builtin_fabsf128(call->x) - __builtin_fabsf128(call->y)) == 0.5 &&
      function->tolerance > 3)
    return false;
  bool is_tangent = function->evaluate == reference_ctan || function->evaluate == reference_ctanh;
  wide greatest = is_tangent ? 60 : function->tolerance > 3 ? 0x1p100 : 800;
  return call->rounding == NEAREST && is_within(call->x, 0x1p-100, greatest) &&
         is_within(call->y, 0x1p-100, greatest);
}

/* Where MPFR's special values are not the C standard's. */
static bool is_disputed(const struct call *call, const struct function *function) {
  if (function->evaluate == reference_rsqrt) return call->x == 0 && signbit(call->x);
  if (function->evaluate == reference_powr) return call->x == 1 && isnan(call->y);
  return (function->evaluate == reference_j1 || function->evaluate == reference_jn) &&
         isinf(call->x);
}

static void judge(const struct call *call) {
  struct function *function = &functions[call->function];
  bool is_nearest = call->rounding == NEAREST, is_complex = function->shape == COMPLEX;
  if (is_disputed(call, function) || !is_affordable(call, function)) return;
  mpfr_rnd_t mode = is_nearest                   ? MPFR_RNDN
                    : call->rounding == UPWARD   ? MPFR_RNDU
                    : call->rounding == DOWNWARD ? MPFR_RNDD
                                                 : MPFR_RNDZ;
  /* Enough bits that rounding an exact operation twice does no harm. */
  int precision = function->tolerance == EXACT ? 70000 : formats[call->type].precision + SPARE_BITS;
  mpfr_set_prec(expected, function->evaluate == reference_sqrt ? 300 : precision);
  mpfr_set_wide(x, call->x, MPFR_RNDN);
  mpfr_set_wide(y, call->y, MPFR_RNDN);
  mpfr_set_wide(z, call->z, MPFR_RNDN);
  mpfr_clear_flags();
  function->evaluate(call->count, mode);
  bool has_nan_argument =
      isnan(call->x) ||
      ((function->shape == BINARY || function->shape == TERNARY) && isnan(call->y)) ||
      (function->shape == TERNARY && isnan(call->z));
  if (is_nearest && !is_complex) check_signals(call, has_nan_argument, mpfr_divby0_p());

  if (is_same(call->result, to_type(expected, call->type, mode)) && !is_nearest) return;
  if (function->tolerance == EXACT) {
    if (!is_same(call->result, to_type(expected, call->type, mode))) fault(call, "wrong result");
    return;
  }
  double error = error_in_ulps(call->result, expected, call->type);
  if (is_complex)
    error = fmax(error, error_in_ulps(call->imaginary_result, expected_imaginary, call->type));
  if (is_nearest) function->worst[call->type] = fmax(function->worst[call->type], error);
  /* Which way a directed mode takes a result that is out of range is left open. */
  else if (isinf(to_type(expected, call->type, MPFR_RNDA)) ||
           (call->result == 0 && mpfr_zero_p(expected)))
    return;
  if (error >= (is_nearest ? function->tolerance : DIRECTED_TOLERANCE)) fault(call, "inaccurate");
}

int main(void) {
  mpfr_inits2(256, x, y, z, expected, expected_imaginary, difference, NULL);
  mpc_init2(complex_argument, 128);
  mpc_init2(complex_result, 128);
  int count = 0;
  for (struct call call; fread(&call, sizeof call, 1, stdin) == 1; count++) judge(&call);
  int faults = 0;
  for (size_t index = 0; index < sizeof functions / sizeof *functions; index++) {
    const struct function *function = &functions[index];
    printf("%-13s %.2f %.2f %.2f\n", function->name, function->worst[FLOAT],
           function->worst[DOUBLE], function->worst[LONG_DOUBLE]);
    faults += function->faults;
  }
  printf("%d calls, %d faults\n", count, faults);
  return faults != 0;
}
