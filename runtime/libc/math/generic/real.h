/* The files of this folder are written once for a type called Real. The file that includes them
 * chooses it by defining REAL_IS_FLOAT, REAL_IS_DOUBLE or REAL_IS_LONG_DOUBLE. This one describes
 * that type, gives access to its bits, and makes the results that report errors. */
#pragma once

#include "floating.h"
#include "math/fused.h"
#include <errno.h>
#include <float.h>
#include <limits.h>
#include <math.h>

#if REAL_IS_FLOAT
typedef float Real;
typedef uint32_t Bits;
#define NAME(name) name##f
#define LIMIT(name) FLT_##name
#elif REAL_IS_DOUBLE
typedef double Real;
typedef uint64_t Bits;
#define NAME(name) name
#define LIMIT(name) DBL_##name
#else
typedef long double Real;
typedef unsigned __int128 Bits;
#define NAME(name) name##l
#define LIMIT(name) LDBL_##name
#endif

/* For the steps of the everyday functions. Long double arithmetic dwarfs a call. */
#if REAL_IS_LONG_DOUBLE
#define HOT static inline
#else
#define HOT static inline __attribute__((always_inline))
#endif

#define RARE static __attribute__((noinline, cold, unused))

#define SYNONYM(name, target) ALIAS_EXPANDED(NAME(name), NAME(target))
#define ALIAS_EXPANDED(name, target) ALIAS(name, target)

#define PRECISION LIMIT(MANT_DIG)
#define LARGEST LIMIT(MAX)
#define SMALLEST_NORMAL LIMIT(MIN)
#define EPSILON LIMIT(EPSILON)
#define BIAS (LIMIT(MAX_EXP) - 1)
#define FRACTION_BITS (PRECISION - 1)
/* 2^count, for counts from 0 to 127. */
#define TWO_TO(count) ((Real)((unsigned __int128)1 << (count)))
/* From here up, every number is an integer. */
#define ALL_INTEGERS (1 / EPSILON)
/* Below this, x² is lost beside 1. */
#define NEGLIGIBLE (1 / TWO_TO(PRECISION / 2 + 4))

#define LEADING_BIT ((Bits)1 << FRACTION_BITS)
#define FRACTION_MASK (LEADING_BIT - 1)
#define QUIET_BIT (LEADING_BIT >> 1)
#define INFINITY_BITS ((2 * BIAS + 1) * LEADING_BIT)
#define SIGN_BIT (INFINITY_BITS + LEADING_BIT)

#define absolute NAME(__builtin_fabs)
#define with_sign_of NAME(__builtin_copysign)
#if PRECISION == 113
#define square_root __square_root
#else
#define square_root NAME(__builtin_sqrt)
#endif

#if PRECISION == 64
/* x87 stores the leading bit. Hiding it makes the format look like any other of IEEE 754's. */
union representation {
  Real value;

  struct {
    uint64_t significand;
    uint16_t sign_and_exponent;
  };
};

static inline Bits to_bits(Real x) {
  union representation stored = {x};
  return (Bits)stored.sign_and_exponent << FRACTION_BITS | (stored.significand & FRACTION_MASK);
}

static inline Real from_bits(Bits bits) {
  union representation stored;
  stored.significand = (bits & FRACTION_MASK) | (bits & INFINITY_BITS ? LEADING_BIT : 0);
  stored.sign_and_exponent = bits >> FRACTION_BITS;
  return stored.value;
}
#else
union representation {
  Real value;
  Bits bits;
};

HOT Bits to_bits(Real x) {
  return (union representation){.value = x}.bits;
}

HOT Real from_bits(Bits bits) {
  return (union representation){.bits = bits}.value;
}
#endif

HOT Bits magnitude_bits(Real x) {
  return to_bits(x) & (SIGN_BIT - 1);
}

/* floor(log2 |x|) for a normal number; less than any of those for the smaller ones, and more for
 * infinities and NaNs. Unlike a comparison, it raises no exception on a NaN. */
HOT int exponent_of(Real x) {
  return (int)(to_bits(x) >> FRACTION_BITS & (2 * BIAS + 1)) - BIAS;
}

/* The result must be normal. */
HOT Real power_of_two(int exponent) {
  return from_bits((Bits)(exponent + BIAS) << FRACTION_BITS);
}

/* `bits` must not be 0. */
static inline int highest_bit(Bits bits) {
  uint64_t upper = (unsigned __int128)bits >> 64;
  return upper ? 127 - __builtin_clzll(upper) : 63 - __builtin_clzll(bits);
}

/* A magnitude: significand * 2^(exponent - FRACTION_BITS), with LEADING_BIT set. */
struct unpacked {
  Bits significand;
  int exponent;
};

/* x must be finite and not 0. */
HOT struct unpacked unpack(Real x) {
  Bits fraction = to_bits(x) & FRACTION_MASK;
  int exponent = exponent_of(x);
  if (LIKELY(exponent != -BIAS)) return (struct unpacked){fraction | LEADING_BIT, exponent};
  int shift = FRACTION_BITS - highest_bit(fraction);
  return (struct unpacked){fraction << shift, 1 - BIAS - shift};
}

/* Hides a value from the compiler, so that arithmetic on it happens, and raises its exceptions,
 * when the program gets there. */
static inline Real opaque(Real x) {
  volatile Real stored = x;
  return stored;
}

RARE Real domain_error(void) {
  errno = EDOM;
  return absolute(opaque(0) / 0);
}

RARE Real pole_error(Real sign) {
  errno = ERANGE;
  return with_sign_of(1, sign) / opaque(0);
}

RARE Real overflow(Real sign) {
  errno = ERANGE;
  return with_sign_of(LARGEST, sign) * opaque(LARGEST);
}

RARE Real underflow(Real sign) {
  errno = ERANGE;
  return with_sign_of(SMALLEST_NORMAL, sign) * opaque(SMALLEST_NORMAL);
}

/* Passes on a result whose exact value is finite and not 0, with errno set if that was lost. */
HOT Real check_range(Real result) {
  if (UNLIKELY(result == 0 || isinf(result))) errno = ERANGE;
  return result;
}

/* The value of a function that is as good as x near 0. */
static inline Real nearly(Real x) {
  if (UNLIKELY(fpclassify(x) == FP_SUBNORMAL)) opaque(x * opaque(x));
  return x;
}
