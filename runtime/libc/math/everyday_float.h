/* The everyday functions for float. They share double's tables, so double.c includes them, but
 * plain doubles and shorter series are accurate enough. Unusual arguments take the general way. */
#pragma once

#include "generic/logarithm.h"
#include "generic/trigonometric.h"
#include "narrow.h"

/* Within this, exp is a normal float. */
#define FLOAT_EXP_LIMIT 87

HOT double rough_exp(double x) {
  int steps = exp_steps(x);
  double r = x - steps * (M_LN2 / 128);
  double scale = rounded(exp_table[steps & 127]) * power_of_two(steps >> 7);
  return scale * (1 + r + r * r * (INVERSE(2) + r * INVERSE(6)));
}

HOT double rough_log(double x) {
  struct log_reduction reduced = reduce_log(x, 0);
  double r = reduced.r, square = r * r;
  return rounded(reduced.base) + r + square * (r * INVERSE(3) - INVERSE(2) - square * INVERSE(4));
}

float expf(float x) {
  return LIKELY(isless(absolute(x), FLOAT_EXP_LIMIT)) ? (float)rough_exp(x) : narrow(exp(x));
}

float logf(float x) {
  return LIKELY(is_positive_normal(x) && x != 1) ? rough_log(x) : log(x);
}

float powf(float x, float y) {
  if (LIKELY(is_positive_normal(x) && isfinite(y))) {
    double power = y * rough_log(x);
    if (LIKELY(absolute(power) < FLOAT_EXP_LIMIT)) return rough_exp(power);
  }
  return narrow(pow(x, y));
}

HOT bool is_everyday_angle(double x) {
  return (unsigned)(exponent_of(x) + 60) < 60 + 20;
}

/* The sine of an x that is not negative, advanced by `offset` steps. */
HOT double rough_sine(double x, unsigned offset) {
  int steps = sine_steps(x);
  double r = x - steps * SINE_STEP_1 - steps * SINE_STEP_2 - steps * SINE_STEP_3, square = r * r;
  double sine = rounded(sine_table[(steps + offset) % 256]);
  double cosine = rounded(sine_table[(steps + offset + QUARTER_TURN) % 256]);
  return sine * (1 - square * INVERSE(2)) + cosine * r * (1 - square * INVERSE(6));
}

float sinf(float x) {
  return LIKELY(is_everyday_angle(x)) ? rough_sine(absolute(x), half_turn_if_negative(x)) : sin(x);
}

float cosf(float x) {
  return LIKELY(is_everyday_angle(x)) ? rough_sine(absolute(x), QUARTER_TURN) : cos(x);
}

void sincosf(float x, float *sine, float *cosine) {
  *sine = sinf(x);
  *cosine = cosf(x);
}

float tanf(float x) {
  if (UNLIKELY(!is_everyday_angle(x))) return tan(x);
  return rough_sine(absolute(x), half_turn_if_negative(x)) / rough_sine(absolute(x), QUARTER_TURN);
}
