// Counting and swapping bits. A compiler calls these where its built-ins have no instruction, so
// they must not use those built-ins themselves.
#include "support.h"

ROUTINE int __popcountdi2(uint64_t value) {
  value -= value >> 1 & 0x5555555555555555;
  value = (value & 0x3333333333333333) + (value >> 2 & 0x3333333333333333);
  value = (value + (value >> 4)) & 0x0f0f0f0f0f0f0f0f;
  return (int)(value * 0x0101010101010101 >> 56);
}

ROUTINE int __popcountti2(uint128 value) {
  return __popcountdi2(high_half(value)) + __popcountdi2((uint64_t)value);
}

ROUTINE int __paritydi2(uint64_t value) {
  return __popcountdi2(value) & 1;
}

ROUTINE int __parityti2(uint128 value) {
  return __popcountti2(value) & 1;
}

ROUTINE int __clzdi2(uint64_t value) {
  for (int shift = 1; shift < 64; shift *= 2) value |= value >> shift;
  return __popcountdi2(~value);
}

ROUTINE int __clzti2(uint128 value) {
  return high_half(value) ? __clzdi2(high_half(value)) : 64 + __clzdi2((uint64_t)value);
}

ROUTINE int __ctzdi2(uint64_t value) {
  return __popcountdi2(~value & (value - 1));
}

ROUTINE int __ctzti2(uint128 value) {
  return __popcountti2(~value & (value - 1));
}

ROUTINE int __ffsdi2(uint64_t value) {
  return value ? __ctzdi2(value) + 1 : 0;
}

ROUTINE int __ffsti2(uint128 value) {
  return value ? __ctzti2(value) + 1 : 0;
}

ROUTINE int __clrsbdi2(int64_t value) {
  return __clzdi2((uint64_t)(value < 0 ? ~value : value)) - 1;
}

ROUTINE int __clrsbti2(int128 value) {
  return __clzti2((uint128)(value < 0 ? ~value : value)) - 1;
}

ROUTINE uint32_t __bswapsi2(uint32_t value) {
  value = (value & 0x00ff00ff) << 8 | (value >> 8 & 0x00ff00ff);
  return value << 16 | value >> 16;
}

ROUTINE uint64_t __bswapdi2(uint64_t value) {
  return (uint64_t)__bswapsi2((uint32_t)value) << 32 | __bswapsi2((uint32_t)(value >> 32));
}
