// Compresses a text, and decompresses it again.
#include "rounds.h"
#include <bzlib.h>

enum { SIZE = 120000 };
static char text[SIZE], packed[SIZE];

unsigned run_round(void) {
  if (text[0] == 0) fill_with_words(text, SIZE);
  unsigned packed_size = SIZE, size = SIZE;
  BZ2_bzBuffToBuffCompress(packed, &packed_size, text, SIZE, 3, 0, 0);
  BZ2_bzBuffToBuffDecompress(text, &size, packed, packed_size, 0, 0);
  return packed_size + size + text[SIZE / 2];
}
