// Conversions between 128-bit integers and the floating types that the hardware has.
#include "support.h"

// An integer too wide for a word is cut to 63 bits and a sticky bit, so that the hardware rounds it
// once, and then scaled back exactly.
#define FROM_INTEGER(mode, type)                                                            \
  static type from_magnitude_##mode(uint128 magnitude, bool is_negative) {                  \
    int excess = magnitude >> 63 ? 65 - leading_zeros(magnitude) : 0;                       \
    int64_t top = (int64_t)shift_right_sticky(magnitude, excess);                           \
    type scale = (type)((int64_t)1 << excess / 2) * (type)((int64_t)1 << (excess + 1) / 2); \
    return (type)(is_negative ? -top : top) * scale;                                        \
  }                                                                                         \
  ROUTINE type __floatti##mode(int128 value) {                                              \
    return from_magnitude_##mode(magnitude_of(value), value < 0);                           \
  }                                                                                         \
  ROUTINE type __floatunti##mode(uint128 value) {                                           \
    return from_magnitude_##mode(value, false);                                             \
  }

// Both the high word and what it leaves over are exact in the floating type.
#define TO_INTEGER(mode, type)                                                            \
  ROUTINE uint128 __fixuns##mode##ti(type value) {                                        \
    uint64_t high = (uint64_t)(value * (type)0x1p-64);                                    \
    return join_halves(high, (uint64_t)(value - (type)high * (type)0x1p64));              \
  }                                                                                       \
  ROUTINE int128 __fix##mode##ti(type value) {                                            \
    return (int128)(value < 0 ? -__fixuns##mode##ti(-value) : __fixuns##mode##ti(value)); \
  }

FROM_INTEGER(sf, float)
FROM_INTEGER(df, double)
TO_INTEGER(sf, float)
TO_INTEGER(df, double)

#if HAS_X87
TO_INTEGER(xf, long double)

// Each half is exact, so only the sum rounds.
ROUTINE long double __floattixf(int128 value) {
  return (int64_t)(value >> 64) * 0x1p64L + (uint64_t)value;
}

ROUTINE long double __floatuntixf(uint128 value) {
  return high_half(value) * 0x1p64L + (uint64_t)value;
}
#endif
