#include "check.h"

int main(void) {
  int seven = OPAQUE(7), minus = OPAQUE(-7);
  unsigned big = OPAQUE(0xfffffff0u);
  CHECK(minus / 2 == -3 && minus % 2 == -1 && seven % -2 == 1);
  CHECK(big / 16 == 0x0fffffff && big % 7 == 2);
  CHECK(minus >> 1 == -4 && big >> 4 == 0x0fffffff && 1LL << (seven + 33) == 0x10000000000);
  CHECK((minus < big) == 0 && (minus < (long long)big) == 1);
  CHECK(~seven == -8 && -seven == minus && !seven == 0 && (seven ^ 5 | 8) == 10);
  CHECK((signed char)big == -16 && (unsigned char)minus == 249 && (short)big == -16);
  CHECK((_Bool)OPAQUE(256) == 1 && (_Bool)OPAQUE(0.5) == 1 && (_Bool)OPAQUE(-0.0) == 0);

  unsigned char byte = 250;
  CHECK((byte += 10) == 4 && byte-- == 4 && (byte <<= 7) == 128 && (byte /= -1) == 128);
  _Bool flag = 1;
  CHECK(++flag == 1 && --flag == 0 && --flag == 1);
  CHECK((seven *= 1.5) == 10);
}
