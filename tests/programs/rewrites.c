// Code that the optimiser or an instruction selector respells, at the values where that could show.
#include "check.h"

#define APART __attribute__((noinline))

typedef unsigned long long word;

APART word add_with_carry(word a, word b, word c, word d) {
  word low = a + b;
  return (c + d + (low < a)) ^ low;
}

APART word subtract_with_borrow(word a, word b, word c, word d) {
  word low = a - b;
  return (c - d - (a < b)) ^ low;
}

APART unsigned add_narrow_carry(unsigned a, unsigned b, unsigned c) { return c + c + (a + b < b); }

APART double at_most(double a, double b, double yes, double no) { return a <= b ? yes : no; }
APART float above(float a, float b, float yes, float no) { return a > b ? yes : -no; }
APART double away_from_zero(double x) { return x < 0 ? x - 0.5 : x + 0.5; }
APART double signed_zero(double x, double y) { return y < 0 ? x - 0.0 : x + 0.0; }
APART int below_a_tenth(float x) { return x <= 0.1; }
APART int clamp(int x) { return (unsigned)x > 255 ? (x < 0 ? 0 : 255) : x; }
APART long long sign_mask(signed char x) { return x < 0 ? 0 : -1; }

APART int from_the_end(const int *table, int i) { return table[3 - i] + table[(i + 1) * 3]; }

APART int lagged_sum(const int *table, int lag, int end) {
  int sum = 0;
  for (int i = lag; i < end; i++) sum = sum * 10 + table[i - lag];
  return sum;
}

int noted, other;
APART int note(int kind, int value) { return noted = kind * 100 + value; }

APART int alike_ends(int way, int x) {
  switch (way) {
    case 0: other = x; return note(1, x + 1) + 1;
    case 1: other = x; return note(2, x + 1) + 1;
    case 2: other = -x; return note(2, x + 2) + 1;
    default: return note(2, x + 2) + 2;
  }
}

int main(void) {
  const word all = -1;
  const double nan = __builtin_nan("");
  static const int table[] = {1, 2, 3, 4, 5, 6, 7};
  CHECK(add_with_carry(OPAQUE(all), 1, 5, 6) == 12);
  CHECK(add_with_carry(OPAQUE(all), 0, 5, 6) == ~11ull);
  CHECK(subtract_with_borrow(OPAQUE(0), 1, 9, 2) == ~6ull);
  CHECK(subtract_with_borrow(OPAQUE(1), 1, 9, 2) == 7);
  CHECK(add_narrow_carry(-1, 1, 4) == 9 && add_narrow_carry(-2, 1, 4) == 8);
  CHECK(at_most(1, 1, 3, 4) == 3 && at_most(2, 1, 3, 4) == 4 && at_most(nan, 1, 3, 4) == 4);
  CHECK(above(2, 1, 3, 4) == 3 && above(1, 1, 3, 4) == -4 && above(1, nan, 3, 4) == -4);
  CHECK(away_from_zero(-2) == -2.5 && away_from_zero(0) == 0.5);
  CHECK(1 / signed_zero(-0.0, -1) < 0 && 1 / signed_zero(-0.0, 1) > 0);
  CHECK(!below_a_tenth(0.1f) && below_a_tenth(0.099f));
  CHECK(clamp(-1) == 0 && clamp(255) == 255 && clamp(256) == 255 && clamp(7) == 7);
  CHECK(sign_mask(-128) == 0 && sign_mask(0) == -1);
  CHECK(from_the_end(table, -1) == 6 && from_the_end(table, 1) == 10);
  CHECK(lagged_sum(table, 2000000000, 2000000003) == 123 && lagged_sum(table, -5, -3) == 12);
  CHECK(alike_ends(0, 5) == 107 && other == 5 && alike_ends(1, 6) == 208 && other == 6);
  CHECK(alike_ends(2, 7) == 210 && other == -7 && alike_ends(3, 8) == 212 && other == -7);
}
