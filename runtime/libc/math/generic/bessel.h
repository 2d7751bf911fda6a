/* Bessel functions of integer order, wholly in pairs, so that they stay accurate near their zeros.
 * Large arguments take Hankel's expansion. For the others, the three-term recurrence between orders
 * is run in its stable direction: downward for J (Miller's method), and upward for Y. */
#pragma once

#include "precise.h"

/* From here up, Hankel's expansion reaches a pair's precision before it diverges. */
#define HANKEL_THRESHOLD ((Real)PRECISION * 7 / 10 + 2)
/* The recurrences scale their values down by this power of two when they pass it. */
#define RESCALING 200

enum kind { FIRST_KIND, SECOND_KIND };

/* The values at two neighbouring orders, times 2^exponent. */
struct recurrence {
  Pair previous, current;
  int exponent;
};

/* Moves on from `order`, in either direction. Returns the factor by which it scaled the values. */
static Real advance(struct recurrence *state, Real order, Pair two_over_x) {
  Pair next =
      subtract(multiply(multiply(two_over_x, widen(order)), state->current), state->previous);
  int shift = exponent_of(next.high) > RESCALING ? RESCALING : 0;
  Real factor = power_of_two(-shift);
  *state = (struct recurrence){scaled(state->current, factor), scaled(next, factor),
                               state->exponent + shift};
  return factor;
}

static Pair hankel(enum kind kind, Real order, Real x) {
  /* The even and the odd terms, whose signs change with every second. */
  Pair sums[] = {widen(1), widen(0)}, term = widen(1);
  /* Beyond this only the first term counts, and products with x could overflow. */
  Real bounded = MIN(x, power_of_two(4 * PRECISION));
  for (int n = 1; n / 2 < x && absolute(term.high) > PAIR_EPSILON; n++) {
    Pair growth = exact_product(2 * order - (2 * n - 1), 2 * order + (2 * n - 1));
    term = divide(multiply(term, growth), exact_product(n % 2 ? 8 * n : -8 * n, bounded));
    sums[n % 2] = add(sums[n % 2], term);
  }
  Angle angle = reduce_exactly(x);
  unsigned lag = (2 * (unsigned)order + 1) * (QUARTER_TURN / 2) + kind * QUARTER_TURN;
  Pair wave = subtract(multiply(sums[0], precise_sine(angle, QUARTER_TURN - lag)),
                       multiply(sums[1], precise_sine(angle, -lag)));
  int twos = exponent_of(x);
  Pair amplitude = pair_root(divide(scaled(INVERSE_PI, 2), widen(with_exponent(x, twos & 1))));
  return scaled(multiply(wave, amplitude), power_of_two(-(twos >> 1)));
}

/* An order so far beyond `order` and x that J has fallen by a pair's precision. */
static long long miller_start(long long order, Real x) {
  Real previous = 0, current = 1;
  for (order = MAX(order, (long long)x) + 1; current < 1 / PAIR_EPSILON; order++) {
    Real next = 2 * order / x * current - previous;
    previous = current;
    current = next;
  }
  return order;
}

/* J at orders 0, 1 and the wanted one, and the sums in Neumann's series for Y0 and Y1. */
struct miller {
  Pair low_orders[2], neumann[2];
  Scaled wanted;
};

static struct miller miller(enum kind kind, long long order, Real x) {
  struct miller result = {0};
  struct recurrence state = {widen(0), widen(1), 0};
  Pair two_over_x = divide(widen(2), widen(x)), evens = widen(0);
  for (long long n = miller_start(order, x); n > 0; n--) {
    if (n == order) result.wanted = (Scaled){state.current, state.exponent};
    if (n % 2 == 0) evens = add(evens, state.current);
    if (kind == SECOND_KIND && n > 1) {
      Real half = n / 2, sign = n & 2 ? -1 : 1;
      Pair weight = n % 2 ? divide(widen(sign * n), widen(half * (half + 1)))
                          : divide(widen(2 * sign), widen(half));
      result.neumann[n % 2] = add(result.neumann[n % 2], multiply(weight, state.current));
    }
    Real factor = advance(&state, n, two_over_x);
    evens = scaled(evens, factor);
    for (int index = 0; index < 2; index++)
      result.neumann[index] = scaled(result.neumann[index], factor);
  }
  if (order == 0) result.wanted = (Scaled){state.current, state.exponent};
  /* J0 + 2 J2 + 2 J4 + ... = 1 fixes the scale. */
  Pair total = add(state.current, scaled(evens, 2));
  return (struct miller){
      {divide(state.current, total), divide(state.previous, total)},
      {divide(result.neumann[0], total), divide(result.neumann[1], total)},
      {divide(result.wanted.value, total), result.wanted.exponent - state.exponent}};
}

/* log(x / 2) + γ. */
static Pair logarithmic_part(Real x) {
  return add(subtract(precise_log(widen(x)), LN2), EULER_GAMMA);
}

/* Orders 0 and 1, ready for the upward recurrence. */
static struct recurrence lowest_orders(enum kind kind, Real x) {
  if (x > HANKEL_THRESHOLD) return (struct recurrence){hankel(kind, 0, x), hankel(kind, 1, x), 0};
  struct miller j = miller(SECOND_KIND, 0, x);
  Pair factor = logarithmic_part(x), two_over_pi = scaled(INVERSE_PI, 2);
  Pair zeroth = subtract(multiply(factor, j.low_orders[0]), j.neumann[0]);
  Pair first = subtract(multiply(add_real(factor, -1), j.low_orders[1]),
                        add(j.neumann[1], divide(j.low_orders[0], widen(x))));
  return (struct recurrence){multiply(zeroth, two_over_pi), multiply(first, two_over_pi), 0};
}

/* Near 0, only the leading terms count. */
static Scaled leading_term(enum kind kind, long long order, Real x) {
  if (kind == SECOND_KIND && order == 0)
    return (Scaled){multiply(logarithmic_part(x), scaled(INVERSE_PI, 2)), 0};
  Scaled j = {widen(1), 0};
  for (int n = 1; n <= order; n++) {
    j.value = divide(multiply(j.value, widen(with_exponent(x, 0))), widen(n));
    j.exponent += unpack(x).exponent - 1;
  }
  if (kind == FIRST_KIND) return j;
  return (Scaled){divide(INVERSE_PI, multiply(j.value, widen(-order))), -j.exponent};
}

static Scaled bessel_pair(enum kind kind, long long order, Real x) {
  if (x < NEGLIGIBLE * NEGLIGIBLE) return leading_term(kind, order, x);
  if (x > HANKEL_THRESHOLD && x > (Real)order * order) return (Scaled){hankel(kind, order, x), 0};
  if (kind == FIRST_KIND && (x <= HANKEL_THRESHOLD || x <= order))
    return miller(kind, order, x).wanted;
  struct recurrence state = lowest_orders(kind, x);
  Pair two_over_x = divide(widen(2), widen(x));
  for (long long n = 1; n < order; n++) advance(&state, n, two_over_x);
  return (Scaled){order == 0 ? state.previous : state.current, state.exponent};
}

/* For a finite x above 0, and an order that is not negative. */
static Real bessel(enum kind kind, long long order, Real x) {
  /* J is below (e x / 2 order)^order, and Y is about its reciprocal. */
  if (order > x && order * (NAME(log)(2 * order) - NAME(log)(x) - 1) > EXP_LIMIT)
    return kind == FIRST_KIND ? underflow(1) : overflow(-1);
  Real result = scale_back(bessel_pair(kind, order, x));
  bool is_beside_zero = x > order && absolute(result) * square_root(x) < 0x1p-32 && x > INVERSE(2);
  if (PRECISION < LDBL_MANT_DIG && is_beside_zero)
    return (kind == FIRST_KIND ? jnl : ynl)(order, x);
  return result;
}

Real NAME(jn)(int order, Real x) {
  if (isnan(x)) return x + x;
  Real size = x == 0 || isinf(x) ? x == 0 && order == 0
                                 : bessel(FIRST_KIND, __builtin_llabs(order), absolute(x));
  return order % 2 && (order < 0) == !signbit(x) ? -size : size;
}

Real NAME(yn)(int order, Real x) {
  Real sign = order < 0 && order % 2 ? -1 : 1;
  if (!has_finite_log(x)) return sign * (x == INFINITY ? 0 : exceptional_log(x));
  return sign * bessel(SECOND_KIND, __builtin_llabs(order), x);
}

Real NAME(j0)(Real x) {
  return NAME(jn)(0, x);
}

Real NAME(j1)(Real x) {
  return NAME(jn)(1, x);
}

Real NAME(y0)(Real x) {
  return NAME(yn)(0, x);
}

Real NAME(y1)(Real x) {
  return NAME(yn)(1, x);
}
