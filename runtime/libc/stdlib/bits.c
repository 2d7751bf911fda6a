/* The functions of <stdbit.h>, each written once in terms of `value`, its `inverse` and `width`. */
#include <stdbit.h>

static inline unsigned bit_width(uint64_t value) {
  return value ? 64 - __builtin_clzll(value) : 0;
}

static inline unsigned trailing_zeros(uint64_t value, unsigned width) {
  return value ? (unsigned)__builtin_ctzll(value) : width;
}

#define DEFINE_ONE(name, result, type, expression)                   \
  result(type) name(type value) {                                    \
    __attribute__((unused)) const unsigned width = 8 * sizeof(type); \
    __attribute__((unused)) const type inverse = ~value;             \
    return expression;                                               \
  }
#define DEFINE(name, result, expression)                                      \
  DEFINE_ONE(stdc_##name##_uc, __STDBIT_##result, unsigned char, expression)  \
  DEFINE_ONE(stdc_##name##_us, __STDBIT_##result, unsigned short, expression) \
  DEFINE_ONE(stdc_##name##_ui, __STDBIT_##result, unsigned, expression)       \
  DEFINE_ONE(stdc_##name##_ul, __STDBIT_##result, unsigned long, expression)  \
  DEFINE_ONE(stdc_##name##_ull, __STDBIT_##result, unsigned long long, expression)

DEFINE(leading_zeros, COUNT, width - bit_width(value))
DEFINE(leading_ones, COUNT, width - bit_width(inverse))
DEFINE(trailing_zeros, COUNT, trailing_zeros(value, width))
DEFINE(trailing_ones, COUNT, trailing_zeros(inverse, width))
DEFINE(first_leading_zero, COUNT, inverse ? width - bit_width(inverse) + 1 : 0)
DEFINE(first_leading_one, COUNT, value ? width - bit_width(value) + 1 : 0)
DEFINE(first_trailing_zero, COUNT, inverse ? trailing_zeros(inverse, width) + 1 : 0)
DEFINE(first_trailing_one, COUNT, value ? trailing_zeros(value, width) + 1 : 0)
DEFINE(count_zeros, COUNT, __builtin_popcountll(inverse))
DEFINE(count_ones, COUNT, __builtin_popcountll(value))
DEFINE(bit_width, COUNT, bit_width(value))
DEFINE(has_single_bit, TEST, value != 0 && (value & (value - 1)) == 0)
DEFINE(bit_floor, SAME, value ? 1ULL << (bit_width(value) - 1) : 0)
DEFINE(bit_ceil, SAME, value > 1 ? 2ULL << (bit_width(value - 1) - 1) : 1)
