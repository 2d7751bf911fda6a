/* F16C: conversions to and from floats of 16 bits. */
#ifndef _F16CINTRIN_H_INCLUDED
#define _F16CINTRIN_H_INCLUDED

#include <avxintrin.h>

__UNARY(_mm_cvtph_ps, __m128, __m128i, vcvtph2ps)
__HALVES_WIDEN(cvtph_ps, __m256, __m128i, 8)
__INTRINSIC float _cvtsh_ss(unsigned short __a) { return _mm_cvtph_ps(_mm_cvtsi32_si128(__a))[0]; }

#define _mm_cvtps_ph(a, imm) __UNARY_IMMEDIATE(__m128i, vcvtps2ph, a, imm)
#define _cvtss_sh(a, imm) ((unsigned short)_mm_cvtsi128_si32(_mm_cvtps_ph(_mm_set_ss(a), imm)))
#define _mm256_cvtps_ph(a, imm)                                     \
  (__extension__({                                                  \
    __m256 __first = (a);                                           \
    _mm_unpacklo_epi64(_mm_cvtps_ph(__LOW(__m256, __first), imm),   \
                       _mm_cvtps_ph(__HIGH(__m256, __first), imm)); \
  }))

#endif
