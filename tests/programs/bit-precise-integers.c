#include "check.h"

int main(void) {
  unsigned _BitInt(5) small = OPAQUE(31);
  _BitInt(70) large = OPAQUE(-1);
  CHECK(++small == 0 && (unsigned _BitInt(5))(~small) == 31 && (_BitInt(4))OPAQUE(12) == -4);
  CHECK((unsigned _BitInt(70))large >> 64 == 63 && large < 0);
}
