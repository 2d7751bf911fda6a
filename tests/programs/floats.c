#include "check.h"

int main(void) {
  double nan = OPAQUE(__builtin_nan("")), half = OPAQUE(0.5);
  CHECK(nan != nan && !(nan == nan) && !(nan < 1) && !(nan >= 1) && nan);
  CHECK((int)OPAQUE(-2.9) == -2 && (unsigned char)OPAQUE(200.7f) == 200);
  CHECK((unsigned long long)OPAQUE(0x1.8p63) == 0xc000000000000000);
  CHECK((double)OPAQUE(~0ull) == 0x1p64 && (float)OPAQUE(~0u) == 0x1p32f);
  CHECK(__builtin_signbit(-(half - half)) && __builtin_copysign(3, -half) == -3);
  CHECK(__builtin_fabs(-half) == half && __builtin_sqrt(half * half) == half);

  long double one = OPAQUE(1.0L);
  CHECK(one + 0x1p-63L > 1 && (double)(one + 0x1p-63L) == 1);
  CHECK((unsigned long long)(one * 0xffffffffffffffff) == 0xffffffffffffffff);
  CHECK(__builtin_copysignl(2, -one) == -2 && __builtin_signbit(-one) && one++ == 1 && one == 2);
  _Float128 quad = OPAQUE((_Float128)1);
  CHECK(quad + 0x1p-112 > 1 && (int)(quad / 3 * 30 + 0.5) == 10 && -quad < 0);
}
