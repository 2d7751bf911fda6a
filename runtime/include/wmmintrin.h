/* AES, and carry-less multiplication. */
#ifndef _WMMINTRIN_H_INCLUDED
#define _WMMINTRIN_H_INCLUDED

#include <emmintrin.h>

__BINARY(_mm_aesenc_si128, __m128i, aesenc)
__BINARY(_mm_aesenclast_si128, __m128i, aesenclast)
__BINARY(_mm_aesdec_si128, __m128i, aesdec)
__BINARY(_mm_aesdeclast_si128, __m128i, aesdeclast)
__UNARY(_mm_aesimc_si128, __m128i, __m128i, aesimc)
#define _mm_aeskeygenassist_si128(a, imm) __UNARY_IMMEDIATE(__m128i, aeskeygenassist, a, imm)
#define _mm_clmulepi64_si128(a, b, imm) __BINARY_IMMEDIATE(__m128i, pclmulqdq, a, b, imm)

#endif
