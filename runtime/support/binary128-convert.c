// Conversions between binary128 and the other arithmetic types.
#include "softfloat.h"

#define FLOAT_CONVERSIONS(mode, type, integer, format)                                       \
  typedef union {                                                                            \
    type value;                                                                              \
    integer bits;                                                                            \
  } mode##_bits;                                                                             \
  ROUTINE binary128 __extend##mode##tf2(type value) {                                        \
    return pack128(__softfloat_unpack(format, (mode##_bits){.value = value}.bits));          \
  }                                                                                          \
  ROUTINE type __trunctf##mode##2(binary128 value) {                                         \
    return (mode##_bits){.bits = (integer)__softfloat_pack(format, unpack128(value))}.value; \
  }

FLOAT_CONVERSIONS(sf, float, uint32_t, BINARY32)
FLOAT_CONVERSIONS(df, double, uint64_t, BINARY64)

#if HAS_X87
typedef union {
  long double value;

  struct {
    uint64_t significand;
    uint16_t sign_and_exponent;
  };
} ExtendedBits;

ROUTINE binary128 __extendxftf2(long double value) {
  ExtendedBits parts = {.value = value};
  uint128 bits = (uint128)parts.sign_and_exponent << 63 | (parts.significand & INT64_MAX);
  return pack128(__softfloat_unpack(EXTENDED, bits));
}

ROUTINE long double __trunctfxf2(binary128 value) {
  uint128 bits = __softfloat_pack(EXTENDED, unpack128(value));
  ExtendedBits parts;
  parts.sign_and_exponent = (uint16_t)(bits >> 63);
  uint64_t leading_bit = (parts.sign_and_exponent & INT16_MAX) != 0;
  parts.significand = leading_bit << 63 | ((uint64_t)bits & INT64_MAX);
  return parts.value;
}
#endif

// Rounds towards zero. What does not fit gives the nearer of the type's limits.
static uint128 to_integer(binary128 value, int width, bool is_signed) {
  Number number = unpack128(value);
  if (number.category == ZERO || (number.category == FINITE && number.exponent < 0)) return 0;
  uint128 limit = ~(uint128)0 >> (128 - width + is_signed);
  if (number.is_negative) limit = is_signed ? limit + 1 : 0;
  bool is_huge = number.category != FINITE || number.exponent > 127;
  uint128 magnitude = is_huge ? limit : number.significand >> (127 - number.exponent);
  if (is_huge || magnitude > limit) {
    __softfloat_invalid();
    magnitude = limit;
  }
  return number.is_negative ? -magnitude : magnitude;
}

#define INTEGER_CONVERSIONS(mode, signed_type, unsigned_type)                  \
  ROUTINE binary128 __float##mode##tf(signed_type value) {                     \
    return pack128(normalized(value < 0, magnitude_of(value), 127));           \
  }                                                                            \
  ROUTINE binary128 __floatun##mode##tf(unsigned_type value) {                 \
    return pack128(normalized(false, value, 127));                             \
  }                                                                            \
  ROUTINE signed_type __fixtf##mode(binary128 value) {                         \
    return (signed_type)to_integer(value, sizeof(signed_type) * 8, true);      \
  }                                                                            \
  ROUTINE unsigned_type __fixunstf##mode(binary128 value) {                    \
    return (unsigned_type)to_integer(value, sizeof(unsigned_type) * 8, false); \
  }

INTEGER_CONVERSIONS(si, int32_t, uint32_t)
INTEGER_CONVERSIONS(di, int64_t, uint64_t)
INTEGER_CONVERSIONS(ti, int128, uint128)
