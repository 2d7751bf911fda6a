#include "adler32.h"

enum { MODULUS = 65521 };

uint32_t adler32(const uint8_t *bytes, size_t length) {
  uint32_t low = 1, high = 0;
  for (size_t index = 0; index < length; index++) {
    low = (low + bytes[index]) % MODULUS;
    high = (high + low) % MODULUS;
  }
  return high << 16 | low;
}
