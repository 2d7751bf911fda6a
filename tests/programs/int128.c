#include "check.h"

typedef unsigned __int128 u128;

static int classify(__int128 value) {
  switch (value) {
  case -1: return 1;
  case (__int128)1 << 64: return 2;
  case 5 ... 9: return 3;
  default: return 0;
  }
}

int main(void) {
  u128 word = OPAQUE(~0ull), square = word * word;
  CHECK(square >> 64 == word - 1 && (unsigned long long)square == 1);
  CHECK(square / word == word && (square + 5) % word == 5);
  CHECK((__int128)square < 0 && (__int128)square >> OPAQUE(127) == -1);
  CHECK((u128)1 << OPAQUE(64) == word + 1 && -word - 1 == ~word);
  CHECK((double)square == 0x1p128 && (__int128)OPAQUE(-0x1p100) == -((__int128)1 << 100));
  CHECK(classify(-1) == 1 && classify(word + 1) == 2 && classify(7) == 3 && !classify(word));
}
