#include "check.h"

typedef int Int4 __attribute__((vector_size(16)));
typedef float Float4 __attribute__((vector_size(16)));
typedef short Short4 __attribute__((vector_size(8)));
typedef double Double4 __attribute__((vector_size(32)));
typedef unsigned char Byte16 __attribute__((vector_size(16)));

__attribute__((noinline)) static Short4 negate(Short4 vector) {
  return -vector;
}

int main(void) {
  Int4 a = {1, OPAQUE(2), 3}, b = a * 3 + 1;
  CHECK(b[0] == 4 && b[1] == 7 && b[OPAQUE(2)] == 10 && b[3] == 1);
  CHECK((b / 2)[1] == 3 && (b << a)[2] == 80 && (-b >> 1)[1] == -4 && (~a)[3] == -1);
  CHECK((a > 1)[0] == 0 && (a > 1)[1] == -1);
  a[3] = 8;
  a[OPAQUE(0)] += 4;
  CHECK(__builtin_shufflevector(a, b, 3, 0, 5, 4)[0] == 8 && a[0] == 5);
  CHECK((__builtin_convertvector(a, Float4) / 2)[0] == 2.5f && ((Byte16)a)[12] == 8);

  Short4 narrow = negate(__builtin_convertvector(a, Short4));
  CHECK(narrow[3] == -8 && (narrow < -4)[0] == -1 && (long long)narrow >> 48 == -8);
  Double4 wide = __builtin_convertvector(a, Double4) * 0.5;
  CHECK(wide[3] == 4 && (wide == 1)[1] == -1 && (wide == 1)[2] == 0);
}
