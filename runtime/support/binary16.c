// Conversions between _Float16 and the wider formats, in which its arithmetic is done.
#include "softfloat.h"

#define BINARY16 ((Format){10, 5})

// A _Float16 as it travels: in the low half of a float's register. RISC-V wants ones above it.
typedef union {
  float boxed;
  uint32_t bits;
} Register;

static float box(uint32_t bits) {
  return (Register){.bits = 0xffff0000 | bits}.boxed;
}

ROUTINE float __extendhfsf2(float half) {
  uint32_t bits = (Register){.boxed = half}.bits;
  uint32_t sign = (bits & 0x8000) << 16;
  uint32_t magnitude = bits & 0x7fff;
  if (magnitude < 0x0400) return (sign ? -0x1p-24f : 0x1p-24f) * (float)(int)magnitude;
  uint32_t rebias = magnitude < 0x7c00 ? 127 - 15 : 255 - 31;
  return (Register){.bits = sign | ((magnitude << 13) + (rebias << 23))}.boxed;
}

ROUTINE float __trunctfhf2(binary128 value) {
  return box((uint32_t)__softfloat_pack(BINARY16, unpack128(value)));
}

ROUTINE float __truncsfhf2(float value) {
  uint32_t bits = (Register){.boxed = value}.bits;
  uint32_t rebiased = (bits & INT32_MAX) - ((127 - 15) << 23);
  // Most calls only copy a number that was a _Float16 already.
  bool is_exact = (bits & 0x1fff) == 0 && rebiased - (1 << 23) < 30 << 23;
  if (is_exact) return box((bits >> 16 & 0x8000) | rebiased >> 13);
  return box((uint32_t)__softfloat_pack(BINARY16, __softfloat_unpack(BINARY32, bits)));
}

ROUTINE float __truncdfhf2(double value) {
  return __trunctfhf2(value);
}

ROUTINE double __extendhfdf2(float half) {
  return __extendhfsf2(half);
}

ROUTINE binary128 __extendhftf2(float half) {
  return __extendhfsf2(half);
}

#if HAS_X87
ROUTINE float __truncxfhf2(long double value) {
  return __trunctfhf2(value);
}

ROUTINE long double __extendhfxf2(float half) {
  return __extendhfsf2(half);
}
#endif
