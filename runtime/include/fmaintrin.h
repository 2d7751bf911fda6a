/* FMA: a product and a sum with one rounding. */
#ifndef _FMAINTRIN_H_INCLUDED
#define _FMAINTRIN_H_INCLUDED

#include <avxintrin.h>

#define __FUSED(name, suffix, type)                                                  \
  __INTRINSIC type _mm_##name##_##suffix(type __a, type __b, type __c) {             \
    __asm__("v" #name "213" #suffix " %2, %1, %0" : "+x"(__a) : "x"(__b), "x"(__c)); \
    return __a;                                                                      \
  }

#define __FUSED_VECTORS(name)   \
  __FUSED(name, ps, __m128)     \
  __FUSED(name, pd, __m128d)    \
  __HALVES_3(name##_ps, __m256) \
  __HALVES_3(name##_pd, __m256d)

#define __FUSED_ALL(name)   \
  __FUSED_VECTORS(name)     \
  __FUSED(name, ss, __m128) \
  __FUSED(name, sd, __m128d)

__FUSED_ALL(fmadd)
__FUSED_ALL(fmsub)
__FUSED_ALL(fnmadd)
__FUSED_ALL(fnmsub)
__FUSED_VECTORS(fmaddsub)
__FUSED_VECTORS(fmsubadd)

#endif
