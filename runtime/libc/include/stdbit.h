#ifndef _STDBIT_H
#define _STDBIT_H

#include <bits/types.h>
#include <stdint.h>

#define __STDC_VERSION_STDBIT_H__ 202311L
#define __STDC_ENDIAN_LITTLE__ 1234
#define __STDC_ENDIAN_BIG__ 4321
#define __STDC_ENDIAN_NATIVE__ __STDC_ENDIAN_LITTLE__

#define __STDBIT_DECLARE(name, result)              \
  result(unsigned char) name##_uc(unsigned char);   \
  result(unsigned short) name##_us(unsigned short); \
  result(unsigned) name##_ui(unsigned);             \
  result(unsigned long) name##_ul(unsigned long);   \
  result(unsigned long long) name##_ull(unsigned long long)
#define __STDBIT_COUNT(type) unsigned
#define __STDBIT_TEST(type) _Bool
#define __STDBIT_SAME(type) type
#define __STDBIT_SELECT(name, value) \
  _Generic((value),                  \
      unsigned char: name##_uc,      \
      unsigned short: name##_us,     \
      unsigned: name##_ui,           \
      unsigned long: name##_ul,      \
      unsigned long long: name##_ull)(value)

__STDBIT_DECLARE(stdc_leading_zeros, __STDBIT_COUNT);
__STDBIT_DECLARE(stdc_leading_ones, __STDBIT_COUNT);
__STDBIT_DECLARE(stdc_trailing_zeros, __STDBIT_COUNT);
__STDBIT_DECLARE(stdc_trailing_ones, __STDBIT_COUNT);
__STDBIT_DECLARE(stdc_first_leading_zero, __STDBIT_COUNT);
__STDBIT_DECLARE(stdc_first_leading_one, __STDBIT_COUNT);
__STDBIT_DECLARE(stdc_first_trailing_zero, __STDBIT_COUNT);
__STDBIT_DECLARE(stdc_first_trailing_one, __STDBIT_COUNT);
__STDBIT_DECLARE(stdc_count_zeros, __STDBIT_COUNT);
__STDBIT_DECLARE(stdc_count_ones, __STDBIT_COUNT);
__STDBIT_DECLARE(stdc_bit_width, __STDBIT_COUNT);
__STDBIT_DECLARE(stdc_has_single_bit, __STDBIT_TEST);
__STDBIT_DECLARE(stdc_bit_floor, __STDBIT_SAME);
__STDBIT_DECLARE(stdc_bit_ceil, __STDBIT_SAME);

#define stdc_leading_zeros(value) __STDBIT_SELECT(stdc_leading_zeros, value)
#define stdc_leading_ones(value) __STDBIT_SELECT(stdc_leading_ones, value)
#define stdc_trailing_zeros(value) __STDBIT_SELECT(stdc_trailing_zeros, value)
#define stdc_trailing_ones(value) __STDBIT_SELECT(stdc_trailing_ones, value)
#define stdc_first_leading_zero(value) __STDBIT_SELECT(stdc_first_leading_zero, value)
#define stdc_first_leading_one(value) __STDBIT_SELECT(stdc_first_leading_one, value)
#define stdc_first_trailing_zero(value) __STDBIT_SELECT(stdc_first_trailing_zero, value)
#define stdc_first_trailing_one(value) __STDBIT_SELECT(stdc_first_trailing_one, value)
#define stdc_count_zeros(value) __STDBIT_SELECT(stdc_count_zeros, value)
#define stdc_count_ones(value) __STDBIT_SELECT(stdc_count_ones, value)
#define stdc_bit_width(value) __STDBIT_SELECT(stdc_bit_width, value)
#define stdc_has_single_bit(value) __STDBIT_SELECT(stdc_has_single_bit, value)
#define stdc_bit_floor(value) __STDBIT_SELECT(stdc_bit_floor, value)
#define stdc_bit_ceil(value) __STDBIT_SELECT(stdc_bit_ceil, value)

#endif
