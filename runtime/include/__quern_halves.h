/*
 * What the 256-bit intrinsics are made with. The compiler has no 256-bit registers, so each of
 * them works on the two halves of its operands with the 128-bit intrinsics.
 */
#ifndef __QUERN_HALVES_H
#define __QUERN_HALVES_H

#include <smmintrin.h>

typedef float __v8sf __attribute__((__vector_size__(32)));
typedef double __v4df __attribute__((__vector_size__(32)));
typedef char __v32qi __attribute__((__vector_size__(32)));
typedef signed char __v32qs __attribute__((__vector_size__(32)));
typedef unsigned char __v32qu __attribute__((__vector_size__(32)));
typedef short __v16hi __attribute__((__vector_size__(32)));
typedef unsigned short __v16hu __attribute__((__vector_size__(32)));
typedef int __v8si __attribute__((__vector_size__(32)));
typedef unsigned __v8su __attribute__((__vector_size__(32)));
typedef long long __v4di __attribute__((__vector_size__(32)));
typedef unsigned long long __v4du __attribute__((__vector_size__(32)));

/* A half of a variable of the 256-bit `type`. */
#define __HALF(type, variable, index) (((type##_half *)&(variable))[index])
#define __LOW(type, variable) __HALF(type, variable, 0)
#define __HIGH(type, variable) __HALF(type, variable, 1)

#define __WIDE_TYPE(type, half, lane)                                                        \
  typedef lane type __attribute__((__vector_size__(32), __may_alias__));                     \
  typedef lane type##_u __attribute__((__vector_size__(32), __may_alias__, __aligned__(1))); \
  typedef half type##_half;                                                                  \
  __INTRINSIC type type##_join(half __low, half __high) {                                    \
    type __result;                                                                           \
    __LOW(type, __result) = __low;                                                           \
    __HIGH(type, __result) = __high;                                                         \
    return __result;                                                                         \
  }

__WIDE_TYPE(__m256, __m128, float)
__WIDE_TYPE(__m256d, __m128d, double)
__WIDE_TYPE(__m256i, __m128i, long long)

/* `_mm256_NAME` as `_mm_NAME` on each half. */
#define __HALVES_1(name, to, from)                                                 \
  __INTRINSIC to _mm256_##name(from __a) {                                         \
    return to##_join(_mm_##name(__LOW(from, __a)), _mm_##name(__HIGH(from, __a))); \
  }

#define __HALVES_AS(name, narrow, type, second)                         \
  __INTRINSIC type name(type __a, second __b) {                         \
    __LOW(type, __a) = narrow(__LOW(type, __a), __LOW(second, __b));    \
    __HIGH(type, __a) = narrow(__HIGH(type, __a), __HIGH(second, __b)); \
    return __a;                                                         \
  }

#define __HALVES_2(name, type) __HALVES_AS(_mm256_##name, _mm_##name, type, type)

#define __HALVES_3(name, type)                                                               \
  __INTRINSIC type _mm256_##name(type __a, type __b, type __c) {                             \
    __LOW(type, __a) = _mm_##name(__LOW(type, __a), __LOW(type, __b), __LOW(type, __c));     \
    __HIGH(type, __a) = _mm_##name(__HIGH(type, __a), __HIGH(type, __b), __HIGH(type, __c)); \
    return __a;                                                                              \
  }

/* A conversion that widens lanes, of which each half takes `bytes` of the source. */
#define __HALVES_WIDEN(name, to, from, bytes)                                        \
  __INTRINSIC to _mm256_##name(from __a) {                                           \
    return to##_join(_mm_##name(__a), _mm_##name((from)_mm_srli_si128(__a, bytes))); \
  }

/* The bodies of the macros. `narrow` gets one immediate for each half. */
#define __HALVES_IMMEDIATE_1(type, narrow, a, low, high)                                 \
  (__extension__({                                                                       \
    type __first = (a);                                                                  \
    type##_join(narrow(__LOW(type, __first), low), narrow(__HIGH(type, __first), high)); \
  }))

#define __HALVES_IMMEDIATE_2(type, narrow, a, b, low, high)                   \
  (__extension__({                                                            \
    type __first = (a), __second = (b);                                       \
    type##_join(narrow(__LOW(type, __first), __LOW(type, __second), low),     \
                narrow(__HIGH(type, __first), __HIGH(type, __second), high)); \
  }))

/* An instruction of AVX on 128 bits, whose result goes to a third register. */
#define __THREE_OPERANDS(name, type, second, instruction)                      \
  __INTRINSIC type name(type __a, second __b) {                                \
    type __result;                                                             \
    __asm__(#instruction " %2, %1, %0" : "=x"(__result) : "x"(__a), "x"(__b)); \
    return __result;                                                           \
  }

#endif
