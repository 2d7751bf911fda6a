#include "check.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
  unsigned long long bits = OPAQUE(0x00f0000000000100ull);
  CHECK(__builtin_clzll(bits) == 8 && __builtin_ctzll(bits) == 8 && __builtin_popcountll(bits) == 5);
  CHECK(__builtin_clz(bits) == 23 && __builtin_ffsl(bits) == 9 && __builtin_parityl(bits) == 1);
  CHECK(__builtin_bswap64(bits) == 0x000100000000f000 && __builtin_bswap16(bits) == 1);
  CHECK(__builtin_frame_address(0));
#ifndef __wasm__
  CHECK(__builtin_return_address(0));
#endif

  char text[12] = "abcdefgh";
  CHECK(memmove(text + 1, text, 4) == text + 1 && strcmp(text, "aabcdfgh") == 0);
  CHECK(memset(text, 0x100 + 'x', OPAQUE(2)) == text && strcmp(text, "xxbcdfgh") == 0);
  CHECK(memcpy(text + 8, text + 2, 3) == text + 8 && strlen(text) == 11);
  CHECK(abs(OPAQUE(-3)) == 3 && labs(OPAQUE(4)) == 4);
  errno = 0;
  CHECK(sqrt(OPAQUE(4.0)) == 2 && errno == 0);
  CHECK(isnan(sqrt(OPAQUE(-1.0))) && errno == EDOM);
}
