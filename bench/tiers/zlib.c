// Deflates a text, and inflates it again.
#include "rounds.h"
#include <zlib.h>

enum { SIZE = 120000 };
static Bytef text[SIZE], packed[SIZE];

unsigned run_round(void) {
  if (text[0] == 0) fill_with_words((char *)text, SIZE);
  uLongf packed_size = SIZE, size = SIZE;
  compress(packed, &packed_size, text, SIZE);
  for (int time = 0; time < 4; time++) uncompress(text, &size, packed, packed_size);
  return crc32(packed_size, text, size);
}
