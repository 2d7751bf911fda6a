#include "check.h"

static _Complex long double square(_Complex long double value) {
  return value * value;
}

int main(void) {
  _Complex double z = OPAQUE(3.0) + 4.0i;
  CHECK(z * ~z == 25 && -z == -3 - 4.0i && 1 - z == -2 - 4.0i && z / 2 == 1.5 + 2.0i);
  CHECK(25 / z == ~z && square(z) == -7 + 24.0i && (int)z == 3 && z && !(z - z));
  CHECK(z++ == 3 + 4.0i && (z *= 1.0i) == -4 + 4.0i);
  __imag__ z = 0;
  CHECK(z == -4 && (_Complex float)z == -4);

  _Complex double infinite = __builtin_complex(OPAQUE(__builtin_inf()), __builtin_nan(""));
  CHECK(__builtin_isinf(__real__(infinite * (1 + 1.0i))) && 1 / infinite == 0);
  _Complex int gaussian = OPAQUE(5) + 5i;
  CHECK(gaussian * gaussian == 50i && gaussian / (1 + 1i) == 5);
}
