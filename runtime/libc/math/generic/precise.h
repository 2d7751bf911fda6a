/* A logarithm and a sine that are good to the last bit of a pair, for formulas that cancel. They
 * are plain series, and slow. */
#pragma once

#include "logarithm.h"
#include "trigonometric.h"

#define PAIR_EPSILON (EPSILON * EPSILON / 8)

/* Twice the inverse hyperbolic tangent of (m - 1) / (m + 1), where m is x scaled to be near 1. */
static Pair precise_log(Pair x) {
  int twos = unpack(x.high).exponent + (with_exponent(x.high, 0) > (Real)M_SQRT2);
  Pair m = {NAME(scalbn)(x.high, -twos), NAME(scalbn)(x.low, -twos)};
  Pair power = divide(add_real(m, -1), add_real(m, 1)), square = multiply(power, power);
  Pair sum = widen(0);
  for (int n = 1; absolute(power.high) > PAIR_EPSILON; n += 2) {
    sum = add(sum, divide(power, widen(n)));
    power = multiply(power, square);
  }
  return add(scaled(sum, 2), multiply(LN2, widen(twos)));
}

/* The sine of the angle advanced by `offset` steps, from the nearest axis. */
static Pair precise_sine(Angle angle, unsigned offset) {
  unsigned steps = angle.steps + offset + QUARTER_TURN / 2, axis = steps / QUARTER_TURN % 4;
  int from_axis = (int)(steps % QUARTER_TURN) - QUARTER_TURN / 2;
  Pair r = add(multiply(PI, widen(from_axis * INVERSE(128))), angle.rest);
  Pair square = multiply(r, r), term = axis % 2 ? widen(1) : r, sum = term;
  for (int n = axis % 2 ? 2 : 3; absolute(term.high) > absolute(sum.high) * PAIR_EPSILON; n += 2) {
    term = divide(multiply(term, square), widen(n * (1 - n)));
    sum = add(sum, term);
  }
  return axis < 2 ? sum : negated(sum);
}
