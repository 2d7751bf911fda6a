// Shifts and products of 128-bit integers. Quern does these inline; other compilers sometimes call.
#include "support.h"

ROUTINE uint128 __ashlti3(uint128 value, int count) {
  return value << count;
}

ROUTINE int128 __ashrti3(int128 value, int count) {
  return value >> count;
}

ROUTINE uint128 __lshrti3(uint128 value, int count) {
  return value >> count;
}

ROUTINE uint128 __multi3(uint128 left, uint128 right) {
  return left * right;
}

ROUTINE int128 __muloti4(int128 left, int128 right, int *overflows) {
  int128 product;
  *overflows = __builtin_mul_overflow(left, right, &product);
  return product;
}
