#include "check.h"

typedef unsigned __int128 u128;

#define GIVES(operation, left, right, type, overflows, expected)                                \
  ({                                                                                            \
    type result;                                                                                \
    CHECK(__builtin_##operation##_overflow(OPAQUE(left), OPAQUE(right), &result) == overflows); \
    CHECK(result == (type)(expected));                                                          \
  })

int main(void) {
  GIVES(add, __INT_MAX__, 1, int, 1, 0x80000000);
  GIVES(add, -1u, 1u, unsigned, 1, 0);
  GIVES(add, -1, 1ull, unsigned char, 0, 0);
  GIVES(add, -1ull, -1l, long long, 1, -2);
  GIVES(add, -1ull, -1ull, __int128, 0, (u128)-1ull * 2);
  GIVES(sub, 0u, 1u, int, 0, -1);
  GIVES(sub, 0, 1, unsigned long long, 1, -1);
  GIVES(sub, -100, 29, signed char, 1, 127);
  GIVES(mul, 1ull << 32, 1ull << 32, unsigned long long, 1, 0);
  GIVES(mul, 1ull << 63, -1, long long, 0, 1ull << 63);
  GIVES(mul, -1, 0ull, unsigned, 0, 0);
  GIVES(mul, -3, -5, unsigned short, 0, 15);
  GIVES(mul, (u128)1 << 64, (u128)1 << 63, u128, 0, (u128)1 << 127);
  GIVES(mul, (u128)1 << 64, (u128)1 << 63, __int128, 1, (u128)1 << 127);
  GIVES(mul, (u128)1 << 64, (u128)1 << 64, u128, 1, 0);
}
