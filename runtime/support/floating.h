// The routines that every floating type has: integer powers, and complex products and quotients
// with the infinities of the C standard's Annex G. The including file defines `Real`, `Complex`,
// `LARGEST`, `SMALLEST`, `EPSILON` and the three names.

static Real absolute(Real value) {
  return value < 0 ? -value : value;
}

static bool is_infinite(Real value) {
  return absolute(value) > LARGEST;
}

static Real with_sign_of(Real magnitude, Real sign) {
  return __builtin_signbit(sign) ? -magnitude : magnitude;
}

static Complex make_complex(Real real, Real imaginary) {
  Complex result;
  __real__ result = real;
  __imag__ result = imaginary;
  return result;
}

static bool is_lost(Complex value) {
  return __builtin_isnan(__real__ value) && __builtin_isnan(__imag__ value);
}

// If a number is infinite, reduces it to its direction, with parts of 0 and 1.
static bool reduce_infinity(Real *real, Real *imaginary) {
  if (!is_infinite(*real) && !is_infinite(*imaginary)) return false;
  *real = with_sign_of(is_infinite(*real), *real);
  *imaginary = with_sign_of(is_infinite(*imaginary), *imaginary);
  return true;
}

static Real zero_if_nan(Real value) {
  return __builtin_isnan(value) ? with_sign_of(0, value) : value;
}

static Complex scaled_product(Real scale, Real a, Real b, Real c, Real d) {
  return make_complex(scale * (a * c - b * d), scale * (a * d + b * c));
}

ROUTINE Complex MULTIPLY(Real a, Real b, Real c, Real d) {
  Complex result = scaled_product(1, a, b, c, d);
  if (!is_lost(result)) return result;
  bool overflows =
      is_infinite(a * c) || is_infinite(b * d) || is_infinite(a * d) || is_infinite(b * c);
  if (!(reduce_infinity(&a, &b) | reduce_infinity(&c, &d) | overflows)) return result;
  return scaled_product(__builtin_inff(), zero_if_nan(a), zero_if_nan(b), zero_if_nan(c),
                        zero_if_nan(d));
}

#ifdef WIDER
// In the wider type, nothing can overflow or underflow.
static Complex quotient(WIDER a, WIDER b, WIDER c, WIDER d) {
  WIDER norm = c * c + d * d;
  return make_complex((Real)((a * c + b * d) / norm), (Real)((b * c - a * d) / norm));
}
#else
// Smith's method, which avoids squares, for |c| >= |d|. Scaling keeps the extremes in range.
static Complex ordered_quotient(Real a, Real b, Real c, Real d) {
  Real largest = absolute(a) > absolute(b) ? absolute(a) : absolute(b);
  if (absolute(c) > largest) largest = absolute(c);
  Real scale = largest >= LARGEST / 2 ? 0.5 : largest < LARGEST / 2 * EPSILON ? 1 / EPSILON : 1;
  a *= scale, b *= scale, c *= scale, d *= scale;
  Real ratio = d / c;
  Real norm = c + d * ratio;
  if (absolute(ratio) > SMALLEST)
    return make_complex((a + b * ratio) / norm, (b - a * ratio) / norm);
  return make_complex((a + d * (b / c)) / norm, (b - d * (a / c)) / norm);
}

static Complex quotient(Real a, Real b, Real c, Real d) {
  return absolute(c) < absolute(d) ? ordered_quotient(b, -a, d, -c) : ordered_quotient(a, b, c, d);
}
#endif

ROUTINE Complex DIVIDE(Real a, Real b, Real c, Real d) {
  Complex result = quotient(a, b, c, d);
  if (!is_lost(result)) return result;
  Real infinity = __builtin_inff();
  if (c == 0 && d == 0) {
    return make_complex(with_sign_of(infinity, c) * a, with_sign_of(infinity, c) * b);
  }
  bool is_dividend_finite = absolute(a) <= LARGEST && absolute(b) <= LARGEST;
  bool is_divisor_finite = absolute(c) <= LARGEST && absolute(d) <= LARGEST;
  if (is_divisor_finite && reduce_infinity(&a, &b)) return scaled_product(infinity, a, b, c, -d);
  if (is_dividend_finite && reduce_infinity(&c, &d)) return scaled_product(0, a, b, c, -d);
  return result;
}

ROUTINE Real POWER(Real base, int exponent) {
  unsigned remaining = exponent < 0 ? -(unsigned)exponent : (unsigned)exponent;
  Real result = remaining & 1 ? base : 1;
  while (remaining >>= 1) {
    base *= base;
    if (remaining & 1) result *= base;
  }
  return exponent < 0 ? 1 / result : result;
}
