/* Arctangents, and the arcsine and arccosine as the direction of a point on the unit circle. Folded
 * into the first octant, the point is turned back by atan(i / 64), which a table holds; what is
 * left is a slope below 1 / 128, for a short series. */
#pragma once

#include "exponential.h"

/* atan(rise / run), for 0 <= rise <= run. */
HOT Pair octant_angle(Pair rise, Pair run) {
  int index = (int)((double)(rise.high / run.high) * 64 + 0.5);
  Real slope = index * INVERSE(64);
  Pair y = shortened(rise), x = shortened(run);
  /* The products of the high parts are exact, and so are their sums, but where a part is too small
   * to matter. */
  Pair rest = short_quotient((Pair){y.high - slope * x.high, y.low - slope * x.low},
                             (Pair){x.high + slope * y.high, x.low + slope * y.low});
  Real r = rounded(rest), square = r * r;
  Real last =
      INVERSE(9) PLUS_WIDER_TERMS(square, -INVERSE(11), INVERSE(13), -INVERSE(15), INVERSE(17));
  Real series =
      r * square *
      (-INVERSE(3) + square * INVERSE(5) + square * square * (-INVERSE(7) + square * last));
  Pair sum = ordered_sum(atan_table[index].high, rest.high);
  return (Pair){sum.high, sum.low + atan_table[index].low + rest.low + series};
}

/* The angle from 0 to π of the point (x, y), or of (-x, y) if `is_left`. Neither is negative, and
 * each is 0 or of moderate size. The result is not normal. */
static Pair direction_of(Pair y, Pair x, bool is_left) {
  /* Indexing, since a branch on the octant would be mispredicted. */
  static const Real quarter_turns[] = {0, 1, 2, 1}, signs[] = {1, -1, -1, 1};
  bool is_steep = y.high > x.high;
  int octant = 2 * is_left + is_steep;
  Pair sides[] = {y, x};
  Pair angle = scaled(octant_angle(sides[is_steep], sides[!is_steep]), signs[octant]);
  Pair axis = scaled(scaled(PI, INVERSE(2)), quarter_turns[octant]);
  Pair sum = ordered_sum(axis.high, angle.high);
  return (Pair){sum.high, sum.low + axis.low + angle.low};
}

enum unit { RADIANS, HALF_TURNS };

HOT Real in_unit(Pair angle, enum unit unit, Real sign) {
  return with_sign_of(rounded(unit == RADIANS ? angle : multiply(normalised(angle), INVERSE_PI)),
                      sign);
}

/* A ratio of 2^FLAT is as good as infinite. */
#define FLAT (PRECISION + 8)

/* The angle of a point just off the positive x axis, which is its slope. */
static Real flat_angle(Real y, Real x, enum unit unit) {
  if (unit == RADIANS) return check_range(nearly(y / x));
  Pair slope = divide(widen(with_exponent(y, 0)), widen(with_exponent(x, 0)));
  return scale_back((Scaled){multiply(slope, INVERSE_PI), unpack(y).exponent - unpack(x).exponent});
}

/* Replaces the point with one of moderate size in the same direction. */
static NOINLINE Real extreme_arctangent(Real y, Real x, enum unit unit) {
  if (isunordered(x, y)) return x + y;
  Real rise = isinf(y) || (y != 0 && x == 0), run = isinf(x) || y == 0;
  if (rise == 0 && run == 0) {
    int gap = unpack(y).exponent - unpack(x).exponent;
    if (gap < -FLAT && x > 0) return flat_angle(y, x, unit);
    rise = with_exponent(absolute(y), MAX(-FLAT, MIN(gap, FLAT)));
    run = with_exponent(absolute(x), 0);
  }
  return in_unit(direction_of(widen(rise), widen(run), signbit(x)), unit, y);
}

HOT bool is_moderate(Real x) {
  return (unsigned)(exponent_of(x) + 64) < 128;
}

HOT Real arctangent(Real y, Real x, enum unit unit) {
  if (UNLIKELY(!is_moderate(y) || !is_moderate(x))) return extreme_arctangent(y, x, unit);
  return in_unit(direction_of(widen(absolute(y)), widen(absolute(x)), x < 0), unit, y);
}

Real NAME(atan2)(Real y, Real x) {
  return arctangent(y, x, RADIANS);
}

Real NAME(atan2pi)(Real y, Real x) {
  return arctangent(y, x, HALF_TURNS);
}

Real NAME(atan)(Real x) {
  return arctangent(x, 1, RADIANS);
}

Real NAME(atanpi)(Real x) {
  return arctangent(x, 1, HALF_TURNS);
}

/* sqrt(1 - x²). */
HOT Pair other_side(Real x) {
  return pair_root(add_real(negated(exact_product(x, x)), 1));
}

HOT Real arcsine(Real x, enum unit unit) {
  if (!islessequal(absolute(x), 1)) return isnan(x) ? x + x : domain_error();
  if (absolute(x) < NEGLIGIBLE) return arctangent(x, 1, unit);
  return in_unit(direction_of(widen(absolute(x)), other_side(x), false), unit, x);
}

HOT Real arccosine(Real x, enum unit unit) {
  if (!islessequal(absolute(x), 1)) return isnan(x) ? x + x : domain_error();
  if (absolute(x) < NEGLIGIBLE) return arctangent(1, x, unit);
  return in_unit(direction_of(other_side(x), widen(absolute(x)), x < 0), unit, 1);
}

Real NAME(asin)(Real x) {
  return arcsine(x, RADIANS);
}

Real NAME(asinpi)(Real x) {
  return arcsine(x, HALF_TURNS);
}

Real NAME(acos)(Real x) {
  return arccosine(x, RADIANS);
}

Real NAME(acospi)(Real x) {
  return arccosine(x, HALF_TURNS);
}
