/* Counting and finding bits, and the order of bytes. */
#ifndef _STDBIT_H
#define _STDBIT_H
#define __STDC_VERSION_STDBIT_H__ 202311L

#include <stddef.h>
#include <stdint.h>

#define __STDC_ENDIAN_LITTLE__ __ORDER_LITTLE_ENDIAN__
#define __STDC_ENDIAN_BIG__ __ORDER_BIG_ENDIAN__
#define __STDC_ENDIAN_NATIVE__ __BYTE_ORDER__

/* Every operation is written once, on the widest type and the operand's true width. */
typedef unsigned __int128 __stdc_bits;
#define __STDC_OPERATION(result, name)                                                   \
  static __inline__ __attribute__((__always_inline__, __unused__)) result __stdc_##name( \
      __stdc_bits __value, unsigned __width __attribute__((__unused__)))
#define __STDC_FLIPPED (~__value & ~(__stdc_bits)0 >> (128 - __width))

__STDC_OPERATION(unsigned, bit_width) {
  unsigned long long __high = __width > 64 ? __value >> 64 : 0, __low = __value;
  return __high ? 128 - __builtin_clzll(__high) : __low ? 64 - __builtin_clzll(__low) : 0;
}
__STDC_OPERATION(unsigned, trailing_zeros) {
  unsigned long long __high = __width > 64 ? __value >> 64 : 0, __low = __value;
  return __low    ? (unsigned)__builtin_ctzll(__low)
         : __high ? 64u + __builtin_ctzll(__high)
                  : __width;
}
__STDC_OPERATION(unsigned, count_ones) {
  return __builtin_popcountll(__value) + (__width > 64 ? __builtin_popcountll(__value >> 64) : 0);
}
__STDC_OPERATION(unsigned, count_zeros) { return __width - __stdc_count_ones(__value, __width); }
__STDC_OPERATION(unsigned, leading_zeros) { return __width - __stdc_bit_width(__value, __width); }
__STDC_OPERATION(unsigned, leading_ones) { return __stdc_leading_zeros(__STDC_FLIPPED, __width); }
__STDC_OPERATION(unsigned, trailing_ones) { return __stdc_trailing_zeros(__STDC_FLIPPED, __width); }
__STDC_OPERATION(unsigned, first_leading_one) {
  return __value ? __stdc_leading_zeros(__value, __width) + 1 : 0;
}
__STDC_OPERATION(unsigned, first_trailing_one) {
  return __value ? __stdc_trailing_zeros(__value, __width) + 1 : 0;
}
__STDC_OPERATION(unsigned, first_leading_zero) {
  return __stdc_first_leading_one(__STDC_FLIPPED, __width);
}
__STDC_OPERATION(unsigned, first_trailing_zero) {
  return __stdc_first_trailing_one(__STDC_FLIPPED, __width);
}
__STDC_OPERATION(_Bool, has_single_bit) { return __value && !(__value & (__value - 1)); }
__STDC_OPERATION(__stdc_bits, bit_floor) {
  return __value ? (__stdc_bits)1 << (__stdc_bit_width(__value, __width) - 1) : 0;
}
__STDC_OPERATION(__stdc_bits, bit_ceil) {
  return __value <= 1 ? 1 : __stdc_bit_floor(__value - 1, __width) << 1;
}

/* The size of a _BitInt may hold more bits than its value has. */
#define __STDC_APPLY(name, value) \
  __stdc_##name(value, __stdc_count_ones((__typeof__(value))-1, sizeof(value) * 8))

#define stdc_leading_zeros(value) __STDC_APPLY(leading_zeros, value)
#define stdc_leading_ones(value) __STDC_APPLY(leading_ones, value)
#define stdc_trailing_zeros(value) __STDC_APPLY(trailing_zeros, value)
#define stdc_trailing_ones(value) __STDC_APPLY(trailing_ones, value)
#define stdc_first_leading_zero(value) __STDC_APPLY(first_leading_zero, value)
#define stdc_first_leading_one(value) __STDC_APPLY(first_leading_one, value)
#define stdc_first_trailing_zero(value) __STDC_APPLY(first_trailing_zero, value)
#define stdc_first_trailing_one(value) __STDC_APPLY(first_trailing_one, value)
#define stdc_count_zeros(value) __STDC_APPLY(count_zeros, value)
#define stdc_count_ones(value) __STDC_APPLY(count_ones, value)
#define stdc_has_single_bit(value) __STDC_APPLY(has_single_bit, value)
#define stdc_bit_width(value) __STDC_APPLY(bit_width, value)
#define stdc_bit_floor(value) ((__typeof__(value))__STDC_APPLY(bit_floor, value))
#define stdc_bit_ceil(value) ((__typeof__(value))__STDC_APPLY(bit_ceil, value))

#ifndef __STDC_LINKAGE
#define __STDC_LINKAGE static __inline__ __attribute__((__unused__))
#endif
#define __STDC_FUNCTION(result, name, suffix, type)            \
  __STDC_LINKAGE result stdc_##name##_##suffix(type __value) { \
    return __stdc_##name(__value, sizeof(type) * 8);           \
  }
#define __STDC_FUNCTIONS(suffix, type)                         \
  __STDC_FUNCTION(unsigned, leading_zeros, suffix, type)       \
  __STDC_FUNCTION(unsigned, leading_ones, suffix, type)        \
  __STDC_FUNCTION(unsigned, trailing_zeros, suffix, type)      \
  __STDC_FUNCTION(unsigned, trailing_ones, suffix, type)       \
  __STDC_FUNCTION(unsigned, first_leading_zero, suffix, type)  \
  __STDC_FUNCTION(unsigned, first_leading_one, suffix, type)   \
  __STDC_FUNCTION(unsigned, first_trailing_zero, suffix, type) \
  __STDC_FUNCTION(unsigned, first_trailing_one, suffix, type)  \
  __STDC_FUNCTION(unsigned, count_zeros, suffix, type)         \
  __STDC_FUNCTION(unsigned, count_ones, suffix, type)          \
  __STDC_FUNCTION(_Bool, has_single_bit, suffix, type)         \
  __STDC_FUNCTION(unsigned, bit_width, suffix, type)           \
  __STDC_FUNCTION(type, bit_floor, suffix, type)               \
  __STDC_FUNCTION(type, bit_ceil, suffix, type)

__STDC_FUNCTIONS(uc, unsigned char)
__STDC_FUNCTIONS(us, unsigned short)
__STDC_FUNCTIONS(ui, unsigned int)
__STDC_FUNCTIONS(ul, unsigned long)
__STDC_FUNCTIONS(ull, unsigned long long)

#endif
