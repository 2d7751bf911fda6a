#include "check.h"

union quad {
  _Float128 value;
  unsigned long long halves[2];
};

// The union arrives in general registers, so its value is put together only after calls are lowered.
__attribute__((noipa)) static _Float128 value_of(union quad quad) { return quad.value; }

__attribute__((noipa)) static union quad with_value(_Float128 value) {
  return (union quad){.value = value};
}

int main(void) {
  CHECK(value_of((union quad){.halves = {1, 0x4000ull << 48}}) == 2 + 0x1p-111f128);
  CHECK(with_value(-2).halves[1] == 0xc000ull << 48);
  CHECK(with_value(2 + 0x1p-111f128).halves[0] == 1);
}
