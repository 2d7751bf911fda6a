/* The elementary functions of <complex.h>, with the special values of Annex G. The formulas avoid
 * cancellation and early overflow; those for the inverse functions are from Kahan's "Branch Cuts
 * for Complex Elementary Functions". */
#pragma once

#include "complex_parts.h"
#include "hyperbolic.h"
#include "power.h"

static inline Complex times_i(Complex z) {
  return make_complex(-__imag__ z, __real__ z);
}

static inline Complex over_i(Complex z) {
  return make_complex(__imag__ z, -__real__ z);
}

/* factor * exp(x) * 2^twos, which may be in range though exp x is not. */
static Real times_exp(Real factor, Real x, int twos) {
  if (factor == 0) return factor;
  if (!isfinite(x)) return factor * NAME(exp)(x);
  Scaled power =
      exp_pair(widen(absolute(x) < EPSILON * EPSILON ? 0 : MAX(-EXP_LIMIT, MIN(x, EXP_LIMIT))));
  Pair product = multiply(power.value, widen(with_exponent(factor, 0)));
  return scale_back((Scaled){product, power.exponent + unpack(factor).exponent + twos});
}

Complex NAME(cexp)(Complex z) {
  Real x = __real__ z, y = __imag__ z, sine, cosine;
  if (x == -INFINITY && !isfinite(y)) return make_complex(0, with_sign_of(0, y));
  if (!isfinite(y)) return make_complex(x == INFINITY ? x : y - y, y - y);
  NAME(sincos)(y, &sine, &cosine);
  return make_complex(times_exp(cosine, x, 0), times_exp(sine, x, 0));
}

static Real times_cosh(Real factor, Real x) {
  return islessequal(absolute(x), ONE_SIDED) ? factor * NAME(cosh)(x)
                                             : times_exp(factor, absolute(x), -1);
}

static Real times_sinh(Real factor, Real x) {
  if (islessequal(absolute(x), ONE_SIDED)) return factor * NAME(sinh)(x);
  return times_exp(signbit(x) ? -factor : factor, absolute(x), -1);
}

Complex NAME(ccosh)(Complex z) {
  Real x = __real__ z, y = __imag__ z, sine, cosine;
  if (!isfinite(y)) return make_complex(isinf(x) ? INFINITY : y - y, x == 0 ? 0 : y - y);
  NAME(sincos)(y, &sine, &cosine);
  return make_complex(times_cosh(cosine, x), times_sinh(sine, x));
}

Complex NAME(csinh)(Complex z) {
  Real x = __real__ z, y = __imag__ z, sine, cosine;
  if (!isfinite(y)) return make_complex(x == 0 || isinf(x) ? x : y - y, y - y);
  NAME(sincos)(y, &sine, &cosine);
  return make_complex(times_sinh(cosine, x), times_cosh(sine, x));
}

Complex NAME(ctanh)(Complex z) {
  Real x = __real__ z, y = __imag__ z, sine, cosine;
  if (isnan(x)) return make_complex(x, y == 0 ? y : x);
  if (!isfinite(y) && isinf(x)) return make_complex(with_sign_of(1, x), with_sign_of(0, y));
  if (!isfinite(y)) return make_complex(x == 0 ? x : y - y, y - y);
  NAME(sincos)(y, &sine, &cosine);
  if (absolute(x) > ONE_SIDED) {
    Real decay = isinf(x) ? x : MIN(absolute(x), EXP_LIMIT);
    return make_complex(with_sign_of(1, x), times_exp(sine * cosine, -2 * absolute(decay), 2));
  }
  Real growth = NAME(sinh)(x), divisor = growth * growth + cosine * cosine;
  return make_complex(growth * NAME(cosh)(x) / divisor, sine * cosine / divisor);
}

Complex NAME(ccos)(Complex z) {
  return NAME(ccosh)(times_i(z));
}

Complex NAME(csin)(Complex z) {
  return over_i(NAME(csinh)(times_i(z)));
}

Complex NAME(ctan)(Complex z) {
  return over_i(NAME(ctanh)(times_i(z)));
}

/* x² + y² - 1, however much of it cancels. */
static Pair excess_over_one(Real x, Real y) {
  Pair a = exact_product(x, x), b = exact_product(y, y);
  return add(add_real(exact_sum(a.high, -1), b.high), exact_sum(a.low, b.low));
}

/* log sqrt(x² + y²). */
static Real log_modulus(Real x, Real y) {
  if (!is_finite_nonzero(x) || !is_finite_nonzero(y)) return NAME(log)(NAME(hypot)(x, y));
  Real larger = MAX(absolute(x), absolute(y)), smaller = MIN(absolute(x), absolute(y));
  if (larger > INVERSE(2) && larger < 2)
    return rounded(log1p_pair(excess_over_one(larger, smaller))) / 2;
  int twos = unpack(larger).exponent;
  Real minor = twos - unpack(smaller).exponent > PRECISION ? 0 : NAME(scalbn)(smaller, -twos);
  Pair square = sum_of_squares(with_exponent(larger, 0), minor);
  return rounded(add(scaled(log_pair(square), INVERSE(2)), multiply(LN2, widen(twos))));
}

Complex NAME(clog)(Complex z) {
  return make_complex(log_modulus(__real__ z, __imag__ z), NAME(carg)(z));
}

Complex NAME(cpow)(Complex base, Complex power) {
  return power == 0 ? 1 : NAME(cexp)(power * NAME(clog)(base));
}

Complex NAME(csqrt)(Complex z) {
  Real x = __real__ z, y = __imag__ z;
  if (isinf(y)) return make_complex(INFINITY, y);
  if (x == 0 && y == 0) return make_complex(0, y);
  int exponent = MAX(exponent_of(x), exponent_of(y));
  Real lift = exponent > BIAS - 2 ? INVERSE(2) : exponent < PRECISION - BIAS ? ALL_INTEGERS : 1;
  Real size = absolute(x) * lift * lift;
  Real major = square_root((size + NAME(hypot)(size, y * lift * lift)) / 2) / lift;
  Real minor = absolute(y) / (2 * major);
  return isless(x, 0) ? make_complex(minor, with_sign_of(major, y))
                      : make_complex(major, with_sign_of(minor, y));
}

/* Whether 1 is lost beside z. */
static inline bool is_remote(Real x, Real y) {
  return isgreater(absolute(x), 1 / NEGLIGIBLE) || isgreater(absolute(y), 1 / NEGLIGIBLE);
}

/* The arcsine or the arccosine. Their imaginary parts differ only in sign. */
static Complex inverse_circular(Complex z, bool is_cosine) {
  Real x = __real__ z, y = absolute(__imag__ z), angle, height;
  if (is_remote(x, y)) {
    angle = is_cosine ? NAME(atan2)(y, x) : NAME(atan2)(x, y);
    height = log_modulus(x, y) + LN2.high;
  } else if (x == 0) {
    angle = is_cosine ? PI.high / 2 : x;
    height = NAME(asinh)(y);
  } else {
    Complex below = NAME(csqrt)(make_complex(1 - x, y)),
            above = NAME(csqrt)(make_complex(1 + x, y));
    angle = is_cosine
                ? 2 * NAME(atan2)(__real__ below, __real__ above)
                : NAME(atan2)(x, __real__ below * __real__ above + __imag__ below * __imag__ above);
    height = NAME(asinh)(__real__ below * __imag__ above + __imag__ below * __real__ above);
  }
  return make_complex(angle, with_sign_of(height, is_cosine ? -__imag__ z : __imag__ z));
}

Complex NAME(casin)(Complex z) {
  return inverse_circular(z, false);
}

Complex NAME(cacos)(Complex z) {
  return inverse_circular(z, true);
}

Complex NAME(casinh)(Complex z) {
  return over_i(NAME(casin)(times_i(z)));
}

Complex NAME(cacosh)(Complex z) {
  Complex angle = NAME(cacos)(z);
  return make_complex(absolute(__imag__ angle), with_sign_of(__real__ angle, __imag__ z));
}

Complex NAME(catanh)(Complex z) {
  Real x = absolute(__real__ z), y = __imag__ z, length, angle;
  if (is_remote(x, y)) {
    Real half_modulus = NAME(hypot)(x / 2, y / 2);
    length = isinf(half_modulus) ? 0 : x / 4 / half_modulus / half_modulus;
    angle = isinf(half_modulus) ? (isnan(y) ? y : PI.high / 2)
                                : PI.high / 2 - absolute(y) / 4 / half_modulus / half_modulus;
  } else if (x == 1 && isless(absolute(y), NEGLIGIBLE * NEGLIGIBLE)) {
    length = (LN2.high - NAME(log)(absolute(y))) / 2;
    angle = y == 0 ? 0 : PI.high / 4;
  } else {
    length = x == 0 ? 0 : NAME(log1p)(4 * x / ((1 - x) * (1 - x) + y * y)) / 4;
    angle = NAME(atan2)(2 * y, 0 - rounded(excess_over_one(x, y))) / 2;
  }
  return make_complex(with_sign_of(length, __real__ z), with_sign_of(angle, y));
}

Complex NAME(catan)(Complex z) {
  return over_i(NAME(catanh)(times_i(z)));
}
