// _Float16, whose arithmetic is done in float and rounded when it is stored or
// passed.
#define __STDC_WANT_IEC_60559_TYPES_EXT__
#include "check.h"
#include <float.h>
#include <stdarg.h>

static unsigned bits_of(_Float16 value) {
  return (union {
           _Float16 value;
           unsigned short bits;
         }){value}
      .bits;
}

__attribute__((noinline)) static _Float16 sum(int count, ...) {
  va_list values;
  va_start(values, count);
  _Float16 total = 0;
  while (count-- > 0)
    total += va_arg(values, _Float16);
  va_end(values);
  return total;
}

static _Float16 table[] = {1, 0.1f16, -2.5, 1.0 / 3};

int main(void) {
  CHECK(sizeof table == 8 && _Alignof(_Float16) == 2);
  CHECK(bits_of(table[0]) == 0x3c00 && bits_of(table[1]) == 0x2e66);
  CHECK(bits_of(table[2]) == 0xc100 && bits_of(table[3]) == 0x3555);
  CHECK(bits_of(FLT16_MAX) == 0x7bff && bits_of(FLT16_TRUE_MIN) == 1);
  CHECK(_Generic(table[0] * 2, _Float16: 1, default: 0) &&
        sizeof(table[0] + 1.0f) == 4);

  _Float16 large = OPAQUE(2048.0f16), stored;
  CHECK(large + 1 + 1 == 2050);
  CHECK((_Float16)(large + 1) == 2048 && (stored = large + 3) == 2052);
  CHECK(++large == 2048 && sum(3, large, 1.0f16, 6.0f16) == 2054);
  CHECK(bits_of(OPAQUE(65519)) == 0x7bff && bits_of(OPAQUE(65520LL)) == 0x7c00);
  // Rounding to float first would make this a tie.
  CHECK(bits_of(OPAQUE(0x1.002000001p0)) == 0x3c01 &&
        bits_of(OPAQUE(0x1.002000001p0L)) == 0x3c01);
  CHECK(bits_of(OPAQUE(0x1.8p-24f)) == 2 && bits_of(-OPAQUE(0.0f16)) == 0x8000);
  CHECK((int)table[2] == -2 && !OPAQUE(0.0f16) &&
        __builtin_fabsf16(table[2]) == 2.5);
  CHECK(!__builtin_isnormal(OPAQUE(FLT16_TRUE_MIN)) &&
        __builtin_isnan(OPAQUE(__builtin_nanf16(""))));

  int changed = 0;
  for (unsigned bits = 0; bits <= 0x7c00; bits++) {
    union {
      unsigned short bits;
      _Float16 value;
    } half = {bits};
    changed += bits_of(OPAQUE((double)half.value)) != bits ||
               bits_of(-half.value) != (bits | 0x8000);
  }
  CHECK(changed == 0);
}
