/* Calls each function on special values and on seeded random ones, and writes out the records. */
#include "../check.h"
#include "functions.h"
#include <complex.h>
#include <fenv.h>
#include <float.h>
#include <math.h>

#define CALL_UNARY(f, T) call->result = f(call->x)
#define CALL_BINARY(f, T) call->result = f(call->x, call->y)
#define CALL_TERNARY(f, T) call->result = f(call->x, call->y, call->z)
#define CALL_WITH_COUNT(f, T) call->result = f(call->x, call->count)
#define CALL_WITH_ORDER(f, T) call->result = f(call->count, call->x)
#define CALL_COMPLEX(f, T) store_complex(call, f(__builtin_complex((T)call->x, (T)call->y)))

static void store_complex(struct call *call, long double complex z) {
  call->result = creall(z);
  call->imaginary_result = cimagl(z);
}

#define DEFINE_CALLER(shape, name, reference, tolerance, range)        \
  static void call_##name(struct call *call) {                         \
    if (call->type == FLOAT) CALL_##shape(name##f, float);             \
    if (call->type == DOUBLE) CALL_##shape(name, double);              \
    if (call->type == LONG_DOUBLE) CALL_##shape(name##l, long double); \
  }
FUNCTIONS(DEFINE_CALLER)

#define DESCRIBE(shape, name, reference, tolerance, range) {call_##name, shape, tolerance, range},

static const struct function {
  void (*run)(struct call *);
  int shape, tolerance, range;
} functions[] = {FUNCTIONS(DESCRIBE)};

static const struct limits {
  int precision, largest_exponent;
  long double least, least_normal, largest;
} limits[] = {
    {FLT_MANT_DIG, FLT_MAX_EXP, FLT_TRUE_MIN, FLT_MIN, FLT_MAX},
    {DBL_MANT_DIG, DBL_MAX_EXP, DBL_TRUE_MIN, DBL_MIN, DBL_MAX},
    {LDBL_MANT_DIG, LDBL_MAX_EXP, LDBL_TRUE_MIN, LDBL_MIN, LDBL_MAX},
};

static long double narrow(long double x, int type) {
  return type == FLOAT ? (float)x : type == DOUBLE ? (double)x : x;
}

enum { SPECIAL_COUNT = 2 * 12 };

static long double special(int index, int type) {
  const struct limits *limit = &limits[type];
  long double values[] = {0,
                          0.5,
                          1,
                          1.5,
                          2,
                          3,
                          0x1p70,
                          INFINITY,
                          NAN,
                          limit->least,
                          limit->least_normal,
                          limit->largest};
  return index % 2 ? -values[index / 2] : values[index / 2];
}

/* From -1 to 1. */
static long double fraction(void) {
  long double upper = (int64_t)random_bits() * 0x1p-63L;
  return upper + random_bits() * 0x1p-127L;
}

static long double random_value(int range, int type) {
  const struct limits *limit = &limits[type];
  int span = limit->largest_exponent + limit->precision;
  long double x = fraction(), nudge = ldexpl(x, -below(limit->precision + 4));
  switch (below(9)) {
  case 0: return ldexpl(x, below(span + limit->largest_exponent) - span);
  case 1: return ldexpl(x, below(4 * limit->precision) - 2 * limit->precision);
  case 2: return x * limit->largest_exponent;
  case 3: return (below(13) - 6) / 2.0 + nudge;
  case 4: return (below(2) ? 1 : below(1 << 16) * M_PI_2l) + nudge;
  case 5: return (below(8 * range) - 4 * range) / 4.0;
  default: return x * range;
  }
}

static int raised_exceptions(void) {
#if FE_ALL_EXCEPT
  return (fetestexcept(FE_INVALID) ? INVALID : 0) | (fetestexcept(FE_DIVBYZERO) ? POLE : 0) |
         (fetestexcept(FE_OVERFLOW) ? OVERFLOWED : 0) |
         (fetestexcept(FE_UNDERFLOW) ? UNDERFLOWED : 0);
#else
  return NOT_RECORDED;
#endif
}

static void record(struct call call) {
  call.x = narrow(call.x, call.type);
  call.y = narrow(call.y, call.type);
  call.z = narrow(call.z, call.type);
  errno = 0;
  static const int modes[] = {ROUNDING_MODES};
  if (modes[call.rounding] == FE_TONEAREST) call.rounding = NEAREST;
  fesetround(modes[call.rounding]);
  feclearexcept(FE_ALL_EXCEPT);
  functions[call.function].run(&call);
  call.exceptions = raised_exceptions();
  call.error_number = errno;
  fesetround(FE_TONEAREST);
  fwrite(&call, sizeof call, 1, stdout);
}

static void try_special_values(struct call call) {
  int shape = functions[call.function].shape;
  for (int first = 0; first < SPECIAL_COUNT; first++) {
    for (int second = 0; second < (shape == UNARY ? 1 : SPECIAL_COUNT); second++) {
      call.x = special(first, call.type);
      call.y = special(second, call.type);
      call.z = special(below(SPECIAL_COUNT), call.type);
      call.count = second % 9 - 4;
      record(call);
    }
  }
}

static void try_random_values(struct call call) {
  const struct function *function = &functions[call.function];
  call.x = narrow(random_value(function->range, call.type), call.type);
  call.y = narrow(random_value(function->range, call.type), call.type);
  call.z = below(3) ? random_value(function->range, call.type) : -call.x * call.y;
  int shift = function->shape == WITH_ORDER ? 56 + below(6) : 63 - below(below(4) ? 16 : 64);
  call.count = (long)((int64_t)random_bits() >> shift);
  /* Powers that stay in range, however near 1 the base is. */
  if (function->run == call_pow && below(2))
    call.y = fraction() * limits[call.type].largest_exponent / log2l(fabsl(call.x));
  if (function->tolerance == EXACT || below(8) == 0) call.rounding = below(TOWARD_ZERO + 1);
  record(call);
}

/* The numbers nearest to zeros, where a function's terms cancel the most. */
static void try_zeros(struct call call) {
  static const struct {
    void (*run)(struct call *);
    long double low, high;
  } brackets[] = {
      {call_lgamma, -2.6, -2.3}, {call_lgamma, -2.9, -2.6},
      {call_lgamma, -3.5, -3.1}, {call_lgamma, -3.99, -3.5},
      {call_j0, 2, 3},           {call_j0, 51, 53},
      {call_j1, 3, 4},           {call_y0, 0.5, 1},
      {call_y1, 2, 3},           {call_sin, 3, 4},
      {call_cos, 1, 2},
  };

  for (size_t index = 0; index < LENGTH_OF(brackets); index++) {
    if (brackets[index].run != functions[call.function].run || call.type == LONG_DOUBLE) continue;
    long double low = call.x = brackets[index].low, high = brackets[index].high;
    brackets[index].run(&call);
    int starts_negative = call.result < 0;
    for (int step = 0; step < limits[call.type].precision + 2; step++) {
      call.x = (low + high) / 2;
      record(call);
      brackets[index].run(&call);
      *((call.result < 0) == starts_negative ? &low : &high) = call.x;
    }
  }
}

int main(int argument_count, char **arguments) {
  int rounds = start_rounds(arguments);
  for (int function = 0; function < LENGTH_OF(functions); function++) {
    for (int type = FLOAT; type <= LONG_DOUBLE; type++) {
      struct call call = {.function = function, .type = type, .rounding = NEAREST};
      try_special_values(call);
      try_zeros(call);
      for (int round = 0; round < rounds; round++) try_random_values(call);
    }
  }
}
