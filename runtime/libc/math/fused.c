/* fmal, and binary128's square root, in 256-bit integers. Processors without the instruction build
 * fma and fmaf on fmal too. */
#define REAL_IS_LONG_DOUBLE 1

#include "generic/real.h"
#include "number/float.h"

/* magnitude * 2^exponent. Bits shifted out leave a 1 in the last place, which is all that rounding
 * needs to know of them. */
struct term {
  Bits high, low;
  int exponent;
  bool is_negative;
};

static struct term shift_right(struct term term, int count) {
  term.exponent += count;
  for (count = MIN(count, 256); count > 0; count -= 64) {
    int shift = MIN(count, 64);
    bool is_inexact = term.low << (128 - shift) != 0;
    term.low = term.low >> shift | term.high << (128 - shift) | is_inexact;
    term.high >>= shift;
  }
  return term;
}

static int top_bit(struct term term) {
  return term.high ? 128 + highest_bit(term.high) : highest_bit(term.low);
}

/* Moves the top bit up to place 254, which leaves room for a carry. */
static struct term justify(struct term term) {
  for (int count = 254 - top_bit(term); count > 0; count -= 64) {
    int shift = MIN(count, 64);
    term.high = term.high << shift | term.low >> (128 - shift);
    term.low <<= shift;
    term.exponent -= shift;
  }
  return term;
}

static struct term product(Real x, Real y) {
  struct unpacked a = unpack(x), b = unpack(y);
  Bits a_high = a.significand >> 64, a_low = (uint64_t)a.significand;
  Bits b_high = b.significand >> 64, b_low = (uint64_t)b.significand;
  Bits low = a_low * b_low, middle = a_high * b_low + a_low * b_high + (low >> 64);
  return justify((struct term){a_high * b_high + (middle >> 64), middle << 64 | (uint64_t)low,
                               a.exponent + b.exponent - 2 * FRACTION_BITS, (x < 0) != (y < 0)});
}

static struct term sum(struct term a, struct term b) {
  if (a.exponent < b.exponent)
    a = shift_right(a, b.exponent - a.exponent);
  else
    b = shift_right(b, a.exponent - b.exponent);
  bool is_a_larger = a.high != b.high ? a.high > b.high : a.low > b.low;
  struct term larger = is_a_larger ? a : b, smaller = is_a_larger ? b : a;
  if (a.is_negative == b.is_negative) {
    larger.low += smaller.low;
    larger.high += smaller.high + (larger.low < smaller.low);
  } else {
    larger.high -= smaller.high + (larger.low < smaller.low);
    larger.low -= smaller.low;
  }
  return larger;
}

/* Rounding to odd sets the last bit if anything was lost. */
static Real round_term(struct term term, bool to_odd) {
  term = justify(term);
  int exponent = term.exponent + top_bit(term), stored = MAX(exponent, 1 - BIAS);
  if (exponent > BIAS && to_odd) return term.is_negative ? -LARGEST : LARGEST;
  if (exponent > BIAS) return overflow(term.is_negative ? -1 : 1);
  /* Keep two bits below the last place. */
  Bits kept = shift_right(term, stored - FRACTION_BITS - 2 - term.exponent).low;
  Bits bits = ((Bits)(stored + BIAS - 1) << FRACTION_BITS) + (kept >> 2);
  if (kept & 3 && to_odd) {
    bits |= 1;
  } else if (kept & 3) {
    bits += __rounds_away(term.is_negative, kept & 4, kept & 2, kept & 1);
    feraiseexcept(FE_INEXACT | (exponent < stored ? FE_UNDERFLOW : 0) |
                  (bits == INFINITY_BITS ? FE_OVERFLOW : 0));
  }
  return check_range(from_bits(term.is_negative ? bits | SIGN_BIT : bits));
}

Real __fuse(Real x, Real y, Real z, bool to_odd) {
  if (!isfinite(x) || !isfinite(y) || x == 0 || y == 0) return x * y + z;
  if (!isfinite(z)) return z + z;
  if (z == 0) return round_term(product(x, y), to_odd);
  struct term total = sum(product(x, y), product(z, 1));
  /* The sign of an exact 0 depends on the rounding mode. */
  return total.high == 0 && total.low == 0 ? opaque(z) - z : round_term(total, to_odd);
}

Real fmal(Real x, Real y, Real z) {
  return __fuse(x, y, z, false);
}

#if PRECISION == 113
/* Newton's method comes within one place of the root, and exact squares settle the rest. */
Real __square_root(Real x) {
  if (!isgreater(x, 0) || isinf(x)) return __builtin_sqrt(x == 0 || !isfinite(x) ? (double)x : -1);
  struct unpacked parts = unpack(x);
  int is_odd = parts.exponent & 1;
  /* From 1 to 4. */
  Real scaled =
      from_bits((parts.significand & FRACTION_MASK) | (Bits)(BIAS + is_odd) << FRACTION_BITS);
  fenv_t saved;
  feholdexcept(&saved);
  Real estimate = __builtin_sqrt((double)scaled);
  for (int step = 0; step < 2; step++) estimate = (estimate + scaled / estimate) / 2;
  /* With a place to spare, root^2 is near significand * 2^(114 + is_odd), and they differ by so
   * little that their low 128 bits tell all. */
  Bits root = estimate * TWO_TO(PRECISION);
  fesetenv(&saved);
  __int128 rest = (parts.significand << (PRECISION + 1 + is_odd)) - root * root;
  while (rest < 0) rest += 2 * --root + 1;
  while (rest > (__int128)(2 * root)) rest -= 2 * root++ + 1;
  int exponent = (parts.exponent - is_odd) / 2 - PRECISION - 1;
  return round_term((struct term){0, root << 1 | (rest != 0), exponent, false}, false);
}

/* What the compiler calls for the built-in. */
Real sqrtf128(Real x) {
  return __square_root(x);
}
#endif
