// Prints a digest of many results of each operation that the support library performs.
#include <fenv.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

typedef unsigned __int128 u128;

static uint64_t state, digest;

static uint64_t next(void) {
  state = state * 6364136223846793005 + 1442695040888963407;
  return state ^ state >> 29;
}

// Runs of ones and zeros find more rounding and carry faults than uniform bits do.
static u128 integer(void) {
  u128 value = (u128)next() << 64;
  value |= next();
  if (next() % 2) value >>= next() % 128;
  if (next() % 2) value <<= next() % 128;
  return next() % 4 ? value : ~value;
}

static _Float128 quad(void) {
  static const int centres[] = {0, 16383, 16383, 16383, 16450, 15340, 16240, 17400, 32767, 8192};
  int exponent = centres[next() % 10];
  if (next() % 4) exponent += next() % 128 - 64;
  u128 bits = integer() >> 16 | (u128)(exponent & 32767) << 112;
  bits |= (u128)(next() % 2) << 127;
  _Float128 value;
  memcpy(&value, &bits, 16);
  return value;
}

static void mix(const void *bytes, size_t size) {
  for (size_t index = 0; index < size; index++) {
    digest = (digest ^ ((const unsigned char *)bytes)[index]) * 1099511628211;
  }
}

#define DIGEST(expression)                                                     \
  do {                                                                         \
    state = digest = 1;                                                        \
    for (int round = 0; round < 20000; round++) {                              \
      volatile u128 m = integer(), n = integer() | 1;                          \
      volatile _Float128 x = quad(), y = quad();                               \
      __auto_type result = (expression);                                       \
      if (result != result) result = 0;                                        \
      mix(&result, _Generic(result, long double: 10, default: sizeof result)); \
    }                                                                          \
    printf("%s: %llx\n", #expression, (unsigned long long)digest);             \
  } while (0)

#define WITHIN(limit, type, value) ((value) > -limit && (value) < limit ? (type)(value) : 0)

static void rounded(void) {
  DIGEST(x + y);
  DIGEST(x - y);
  DIGEST(x - (double)x);
  DIGEST(x * y);
  DIGEST(x / y);
  DIGEST((float)x);
  DIGEST((double)x);
  DIGEST((long double)x);
  DIGEST((_Float128)m);
  DIGEST((_Float128)(__int128)m);
  DIGEST((float)(__int128)m);
  DIGEST((double)(__int128)m);
  DIGEST((long double)(__int128)m);
  DIGEST((float)m);
  DIGEST((double)m);
  DIGEST((long double)m);
}

int main(void) {
  DIGEST(m / n);
  DIGEST(m % n);
  DIGEST((__int128)m / (__int128)n);
  DIGEST((__int128)m % (__int128)n);
  DIGEST((x < y) + 2 * (x <= y) + 4 * (x == y) + 8 * (x > y) + 16 * (x >= y) + 32 * (x != x));
  DIGEST((_Float128)(float)x + (_Float128)(double)y + (_Float128)(long double)y);
  DIGEST((_Float128)(int)m + (_Float128)(unsigned)n + (_Float128)(long)m + (uint64_t)n);
  DIGEST(WITHIN(0x1p31, int, x));
  DIGEST(WITHIN(0x1p63, long, x));
  DIGEST(WITHIN(0x1p127, __int128, x));
  DIGEST(WITHIN(0x1p128, u128, x * x));
  DIGEST(WITHIN(0x1p127, __int128, (float)x));
  DIGEST(WITHIN(0x1p127, __int128, (double)x));
  DIGEST(WITHIN(0x1p127, __int128, (long double)x));
  DIGEST(__builtin_powi((double)x, (int)(m % 41) - 20));
  DIGEST(__builtin_complex((double)(int)m, 3.0) / __builtin_complex(7.0, (double)(int)n));
  DIGEST(__builtin_complex((float)x, 3.0f) / __builtin_complex((float)y, (float)(int)n));
  DIGEST(__builtin_complex((double)x, (double)y) * __builtin_complex((double)y, 1.0));
  const int modes[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
  for (int index = 0; index < 4; index++) {
    fesetround(modes[index]);
    rounded();
  }
}
