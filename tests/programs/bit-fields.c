#include "check.h"

struct Fields {
  int low : 3;
  unsigned middle : 7;
  _Bool flag : 1;
  char neighbour;
  unsigned long long wide : 40;
};

struct __attribute__((packed)) Packed {
  char lead : 3;
  long long straddling : 63;
  __int128 huge : 100;
  unsigned tail : 10;
};

int main(void) {
  struct Fields fields = {-1, 127, 1, 'n', 0xffffffffff};
  CHECK(fields.low == -1 && fields.middle == 127 && fields.flag && fields.middle - 128 < 0);
  CHECK((fields.low = 5) == -3 && ++fields.middle == 0 && fields.middle-- == 0);
  CHECK((fields.flag = 4) == 1 && fields.middle == 127 && fields.neighbour == 'n');
  CHECK(++fields.wide == 0);

  static volatile struct Packed packed = {1, -2, -3, 4};
  CHECK(packed.lead == 1 && packed.straddling == -2 && packed.huge == -3 && packed.tail == 4);
  packed.straddling = 0x3123456789abcdef;
  packed.huge = (__int128)0x712345678 << 64 | 9;
  CHECK(packed.lead == 1 && packed.straddling == 0x3123456789abcdef && packed.tail == 4);
  CHECK((__int128)packed.huge == ((__int128)0x712345678 << 64 | 9));
}
