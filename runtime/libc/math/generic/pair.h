/* Numbers held as the sum of two Reals, for about twice the precision. Intermediate results are
 * pairs, so that a function's only large rounding error is its last. Operands must stay well away
 * from overflow. */
#pragma once

#include "real.h"

/* "Normal" means that `low` is within the last place of `high`. The arithmetic below takes and
 * gives normal pairs; tables and kernels do not bother. */
typedef struct {
  Real high, low;
} Pair;

HOT Pair widen(Real x) {
  return (Pair){x, 0};
}

HOT Real rounded(Pair x) {
  return x.high + x.low;
}

/* Knuth's exact sum. */
HOT Pair exact_sum(Real x, Real y) {
  Real sum = x + y, y_part = sum - x;
  return (Pair){sum, (x - (sum - y_part)) + (y - y_part)};
}

/* Dekker's, for when `larger` is 0 or has no smaller an exponent. */
HOT Pair ordered_sum(Real larger, Real smaller) {
  Real sum = larger + smaller;
  return (Pair){sum, (larger - sum) + smaller};
}

HOT Pair normalised(Pair x) {
  return ordered_sum(x.high, x.low);
}

/* Splits x so that products of the parts with other such parts are exact (Veltkamp). */
HOT Pair halves(Real x) {
  Real spread = x * (TWO_TO((PRECISION + 1) / 2) + 1), high = spread - (spread - x);
  return (Pair){high, x - high};
}

/* Likewise and faster, but the low part may be a bit too wide to multiply by another low part. */
HOT Pair cut(Real x) {
#if REAL_IS_DOUBLE
  Bits mask = (Bits)-1 << (PRECISION + 1) / 2;
#ifdef __x86_64__
  Real high = cpu_mask_double(x, mask);
#else
  Real high = from_bits(to_bits(x) & mask);
#endif
  return (Pair){high, x - high};
#else
  return halves(x);
#endif
}

/* The same value, with a high part of half the width. */
HOT Pair shortened(Pair x) {
  Pair parts = cut(x.high);
  return (Pair){parts.high, parts.low + x.low};
}

/* A product good to one and a half times the precision, from factors with short high parts. */
HOT Pair short_product(Pair x, Pair y) {
  return (Pair){x.high * y.high, x.high * y.low + x.low * rounded(y)};
}

/* A quotient as good, of pairs that need not be normal. Its high part is short. */
HOT Pair short_quotient(Pair x, Pair y) {
  Real inverse = 1 / rounded(y), high = cut(rounded(x) * inverse).high;
  Pair divisor = shortened(y);
  return (Pair){high, ((x.high - high * divisor.high) + (x.low - high * divisor.low)) * inverse};
}

HOT Pair exact_product(Real x, Real y) {
  Pair a = halves(x), b = halves(y);
  Real product = x * y;
  return (Pair){product,
                a.high * b.high - product + a.high * b.low + a.low * b.high + a.low * b.low};
}

HOT Pair negated(Pair x) {
  return (Pair){-x.high, -x.low};
}

/* `factor` must be a power of two, or minus one. */
HOT Pair scaled(Pair x, Real factor) {
  return (Pair){x.high * factor, x.low * factor};
}

HOT Pair add_real(Pair x, Real y) {
  Pair sum = exact_sum(x.high, y);
  return ordered_sum(sum.high, sum.low + x.low);
}

static inline Pair add(Pair x, Pair y) {
  Pair sum = exact_sum(x.high, y.high);
  return ordered_sum(sum.high, sum.low + (x.low + y.low));
}

static inline Pair subtract(Pair x, Pair y) {
  return add(x, negated(y));
}

static inline Pair multiply(Pair x, Pair y) {
  Pair product = exact_product(x.high, y.high);
  return ordered_sum(product.high, product.low + (x.high * y.low + x.low * y.high));
}

static inline Pair divide(Pair x, Pair y) {
  Real quotient = x.high / y.high;
  Pair back = exact_product(quotient, y.high);
  return ordered_sum(quotient, (x.high - back.high - back.low + x.low - quotient * y.low) / y.high);
}

HOT Pair pair_root(Pair x) {
  if (x.high == 0) return x;
  Real root = square_root(x.high);
  Pair back = exact_product(root, root);
  return (Pair){root, (x.high - back.high - back.low + x.low) / (2 * root)};
}

static inline Pair integer_pair(long long n) {
  return exact_sum(n & -0x100000000, n & 0xffffffff);
}

/* The kernels use Taylor series on short intervals. They spell out the terms that double needs,
 * and wider types add more from a list: two for x87, all for binary128. */
#define INVERSE(n) ((Real)1 / (n))
#if REAL_IS_DOUBLE
#define PLUS_WIDER_TERMS(x, ...)
#else
#define PLUS_WIDER_TERMS(x, ...)                                           \
  +({                                                                      \
    static const Real terms[] = {__VA_ARGS__};                             \
    Real sum = 0;                                                          \
    for (int index = PRECISION == 64 ? 2 : LENGTH_OF(terms); index-- > 0;) \
      sum = (sum + terms[index]) * (x);                                    \
    sum;                                                                   \
  })
#endif
