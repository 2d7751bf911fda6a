/* Sines, cosines and tangents. An angle becomes a whole number of steps of π / 128, whose sine and
 * cosine are in a table of the full circle, and a rest below 0.0123. The angle-sum formula joins
 * them, with no branch on the quadrant. */
#pragma once

#include "exponential.h"
#include "remainder.h"
#include "rounding.h"

#define QUARTER_TURN 64

typedef struct {
  unsigned steps;
  Pair rest;
} Angle;

/* The 32 bits of 1 / 2π that start `position` places after the point. */
static uint32_t turn_bits(int position) {
  int word = position >> 5;
  uint64_t upper = word >= 0 ? turns_per_radian[word] : 0;
  uint64_t lower = word >= -1 ? turns_per_radian[word + 1] : 0;
  return (upper << 32 | lower) >> (32 - (position & 31));
}

/* Payne and Hanek's reduction, for any x above 0: multiplies the significand by only those bits of
 * 1 / 2π that bear on the fraction of a turn. */
static NOINLINE Angle reduce_exactly(Real x) {
  enum { LIMBS = (3 * PRECISION + 60) / 32 + 1 };
  struct unpacked parts = unpack(x);
  /* Most significant first. */
  uint32_t window[LIMBS], turn[LIMBS] = {0};
  for (int index = 0; index < LIMBS; index++)
    window[index] = turn_bits(parts.exponent - FRACTION_BITS + 32 * index);
  for (int place = 0; 32 * place < PRECISION; place++) {
    uint64_t digit = (uint32_t)(parts.significand >> 32 * place), carry = 0;
    for (int index = LIMBS - 1; index >= place; index--) {
      carry += digit * window[index] + turn[index - place];
      turn[index - place] = carry;
      carry >>= 32;
    }
  }
  unsigned steps = (turn[0] + (1u << 23)) >> 24;
  Real weight = 0x1p-31;
  Pair half_turns = widen((int32_t)(turn[0] - (steps << 24)) * weight);
  for (int index = 1; index < LIMBS; index++) {
    weight *= (Real)0x1p-32;
    half_turns = add_real(half_turns, turn[index] * weight);
  }
  return (Angle){steps, multiply(half_turns, PI)};
}

HOT int sine_steps(double x) {
  return (int)(x * (128 / M_PI) + 0.5);
}

/* For a finite x above 0. */
HOT Angle reduce_angle(Real x) {
  if (UNLIKELY(x > (Real)0x1p20)) return reduce_exactly(x);
  int steps = sine_steps(x);
  Real count = steps;
  Pair rest = ordered_sum(x - count * SINE_STEP_1 - count * SINE_STEP_2, count * -SINE_STEP_3);
  /* So much has cancelled that the three pieces of the step are too few. */
  if (UNLIKELY(absolute(rest.high) < x * (Real)0x1p-38)) return reduce_exactly(x);
  return (Angle){steps, rest};
}

/* The angle π x, for a finite x that is not negative. */
static Angle reduce_half_turns(Real x) {
  Real within_turn = NAME(fmod)(x, 2);
  int steps = (int)(within_turn * 128 + INVERSE(2));
  return (Angle){steps, multiply(widen(within_turn - steps * INVERSE(128)), PI)};
}

/* What the sine and the cosine of an angle share: sin r, with a short high part, and cos r - 1. */
struct rotation {
  unsigned steps;
  Pair sine;
  Real cosine_less_one;
};

HOT struct rotation rotation_by(Angle angle) {
  Real r = angle.rest.high, square = r * r;
  Real last_odd = -INVERSE(5040) PLUS_WIDER_TERMS(square, INVERSE(362880), -INVERSE(39916800),
                                                  INVERSE(6227020800), -INVERSE(1307674368000));
  Real last_even = -INVERSE(720) PLUS_WIDER_TERMS(square, INVERSE(40320), -INVERSE(3628800),
                                                  INVERSE(479001600), -INVERSE(87178291200));
  Pair sine = shortened(angle.rest);
  sine.low += r * square * (-INVERSE(6) + square * (INVERSE(120) + square * last_odd));
  return (struct rotation){angle.steps, sine,
                           square * -INVERSE(2) +
                               square * square * (INVERSE(24) + square * last_even)};
}

/* The sine of the angle advanced by `offset` steps, with some 11 bits to spare; not normal. */
HOT Pair sine_at(struct rotation angle, unsigned offset) {
  Pair sine = sine_table[(angle.steps + offset) % 256];
  Pair cosine = sine_table[(angle.steps + offset + QUARTER_TURN) % 256];
  Pair sum = ordered_sum(sine.high, cosine.high * angle.sine.high);
  Real small = sine.low + cosine.low * angle.sine.high + rounded(sine) * angle.cosine_less_one;
  return (Pair){sum.high, small + rounded(cosine) * angle.sine.low + sum.low};
}

HOT Real tangent_of(struct rotation angle) {
  return rounded(short_quotient(sine_at(angle, 0), sine_at(angle, QUARTER_TURN)));
}

/* Whether x is finite, and too large for its sine to be x. */
HOT bool is_ordinary_angle(Real x) {
  return magnitude_bits(x) - to_bits(NEGLIGIBLE) < INFINITY_BITS - to_bits(NEGLIGIBLE);
}

static Real undefined_angle(Real x) {
  return isnan(x) ? x + x : domain_error();
}

/* The offset that gives a sine the sign of x. */
HOT unsigned half_turn_if_negative(Real x) {
  return (unsigned)(to_bits(x) / SIGN_BIT) * 2 * QUARTER_TURN;
}

Real NAME(sin)(Real x) {
  if (UNLIKELY(!is_ordinary_angle(x))) return isfinite(x) ? nearly(x) : undefined_angle(x);
  return rounded(sine_at(rotation_by(reduce_angle(absolute(x))), half_turn_if_negative(x)));
}

Real NAME(cos)(Real x) {
  if (UNLIKELY(!is_ordinary_angle(x))) return isfinite(x) ? 1 : undefined_angle(x);
  return rounded(sine_at(rotation_by(reduce_angle(absolute(x))), QUARTER_TURN));
}

void NAME(sincos)(Real x, Real *sine, Real *cosine) {
  if (UNLIKELY(!is_ordinary_angle(x))) {
    *sine = NAME(sin)(x);
    *cosine = NAME(cos)(x);
    return;
  }
  struct rotation angle = rotation_by(reduce_angle(absolute(x)));
  *sine = rounded(sine_at(angle, half_turn_if_negative(x)));
  *cosine = rounded(sine_at(angle, QUARTER_TURN));
}

Real NAME(tan)(Real x) {
  if (UNLIKELY(!is_ordinary_angle(x))) return isfinite(x) ? nearly(x) : undefined_angle(x);
  return with_sign_of(1, x) * tangent_of(rotation_by(reduce_angle(absolute(x))));
}

Real NAME(sinpi)(Real x) {
  if (!is_ordinary_angle(x)) return isfinite(x) ? tiny_product(x, PI) : undefined_angle(x);
  if (is_integer(x)) return with_sign_of(0, x);
  return rounded(sine_at(rotation_by(reduce_half_turns(absolute(x))), half_turn_if_negative(x)));
}

Real NAME(cospi)(Real x) {
  if (!is_ordinary_angle(x)) return isfinite(x) ? 1 : undefined_angle(x);
  Real cosine = rounded(sine_at(rotation_by(reduce_half_turns(absolute(x))), QUARTER_TURN));
  return cosine == 0 ? 0 : cosine;
}

Real NAME(tanpi)(Real x) {
  if (!is_ordinary_angle(x)) return NAME(sinpi)(x);
  if (is_integer(x)) return with_sign_of(0, is_odd_integer(x) ? -x : x);
  if (is_integer(2 * x)) return pole_error(NAME(sinpi)(x));
  return with_sign_of(1, x) * tangent_of(rotation_by(reduce_half_turns(absolute(x))));
}
