/* SSE4.1 and SSE4.2. */
#ifndef _SMMINTRIN_H_INCLUDED
#define _SMMINTRIN_H_INCLUDED

#include <popcntintrin.h>
#include <tmmintrin.h>

/* Arithmetic */
__BINARY(_mm_min_epi8, __m128i, pminsb)
__BINARY(_mm_max_epi8, __m128i, pmaxsb)
__BINARY(_mm_min_epu16, __m128i, pminuw)
__BINARY(_mm_max_epu16, __m128i, pmaxuw)
__BINARY(_mm_min_epi32, __m128i, pminsd)
__BINARY(_mm_max_epi32, __m128i, pmaxsd)
__BINARY(_mm_min_epu32, __m128i, pminud)
__BINARY(_mm_max_epu32, __m128i, pmaxud)
__BINARY(_mm_mullo_epi32, __m128i, pmulld)
__BINARY(_mm_mul_epi32, __m128i, pmuldq)
__BINARY(_mm_packus_epi32, __m128i, packusdw)
__BINARY(_mm_cmpeq_epi64, __m128i, pcmpeqq)
__BINARY(_mm_cmpgt_epi64, __m128i, pcmpgtq)
__UNARY(_mm_minpos_epu16, __m128i, __m128i, phminposuw)
__FLAG(_mm_testz_si128, __m128i, ptest, z)
__FLAG(_mm_testc_si128, __m128i, ptest, c)
__FLAG(_mm_testnzc_si128, __m128i, ptest, a)
#define _mm_test_all_zeros _mm_testz_si128
#define _mm_test_mix_ones_zeros _mm_testnzc_si128
#define _mm_test_all_ones(a) _mm_testc_si128(a, _mm_set1_epi32(-1))
#define _mm_dp_ps(a, b, imm) __BINARY_IMMEDIATE(__m128, dpps, a, b, imm)
#define _mm_dp_pd(a, b, imm) __BINARY_IMMEDIATE(__m128d, dppd, a, b, imm)
#define _mm_mpsadbw_epu8(a, b, imm) __BINARY_IMMEDIATE(__m128i, mpsadbw, a, b, imm)

/* Rounding */
#define _MM_FROUND_TO_NEAREST_INT 0
#define _MM_FROUND_TO_NEG_INF 1
#define _MM_FROUND_TO_POS_INF 2
#define _MM_FROUND_TO_ZERO 3
#define _MM_FROUND_CUR_DIRECTION 4
#define _MM_FROUND_RAISE_EXC 0
#define _MM_FROUND_NO_EXC 8
#define _MM_FROUND_NINT 0
#define _MM_FROUND_FLOOR 1
#define _MM_FROUND_CEIL 2
#define _MM_FROUND_TRUNC 3
#define _MM_FROUND_RINT 4
#define _MM_FROUND_NEARBYINT 12
#define _mm_round_ps(a, imm) __UNARY_IMMEDIATE(__m128, roundps, a, imm)
#define _mm_round_ss(a, b, imm) __BINARY_IMMEDIATE(__m128, roundss, a, b, imm)
#define _mm_floor_ps(a) _mm_round_ps(a, _MM_FROUND_FLOOR)
#define _mm_floor_ss(a, b) _mm_round_ss(a, b, _MM_FROUND_FLOOR)
#define _mm_ceil_ps(a) _mm_round_ps(a, _MM_FROUND_CEIL)
#define _mm_ceil_ss(a, b) _mm_round_ss(a, b, _MM_FROUND_CEIL)
#define _mm_round_pd(a, imm) __UNARY_IMMEDIATE(__m128d, roundpd, a, imm)
#define _mm_round_sd(a, b, imm) __BINARY_IMMEDIATE(__m128d, roundsd, a, b, imm)
#define _mm_floor_pd(a) _mm_round_pd(a, _MM_FROUND_FLOOR)
#define _mm_floor_sd(a, b) _mm_round_sd(a, b, _MM_FROUND_FLOOR)
#define _mm_ceil_pd(a) _mm_round_pd(a, _MM_FROUND_CEIL)
#define _mm_ceil_sd(a, b) _mm_round_sd(a, b, _MM_FROUND_CEIL)

/* Rearranging. A variable blend takes its mask in %xmm0. */
#define __WITH_XMM0(name, type, instruction)                               \
  __INTRINSIC type name(type __a, type __b, type __c) {                    \
    __asm__(#instruction " %2, %1, %0" : "+x"(__a) : "x"(__b), "Yz"(__c)); \
    return __a;                                                            \
  }

__WITH_XMM0(_mm_blendv_epi8, __m128i, pblendvb)
__WITH_XMM0(_mm_blendv_ps, __m128, blendvps)
__WITH_XMM0(_mm_blendv_pd, __m128d, blendvpd)
#define _mm_blend_epi16(a, b, imm) __BINARY_IMMEDIATE(__m128i, pblendw, a, b, imm)
#define _mm_blend_ps(a, b, imm) __BINARY_IMMEDIATE(__m128, blendps, a, b, imm)
#define _mm_blend_pd(a, b, imm) __BINARY_IMMEDIATE(__m128d, blendpd, a, b, imm)
#define _mm_insert_ps(a, b, imm) __BINARY_IMMEDIATE(__m128, insertps, a, b, imm)
#define _mm_extract_ps(a, lane) _mm_extract_epi32(_mm_castps_si128(a), lane)
#define _MM_EXTRACT_FLOAT(target, a, lane) ((target) = (a)[(lane) & 3])
#define _MM_MK_INSERTPS_NDX(from, to, zeros) (((from) << 6) | ((to) << 4) | (zeros))
#define _MM_PICK_OUT_PS(a, lane) \
  _mm_insert_ps(_mm_setzero_ps(), a, _MM_MK_INSERTPS_NDX(lane, 0, 14))
__LANE_ACCESS(_mm_extract_epi8, _mm_insert_epi8, __v16qu, 16, int)
__LANE_ACCESS(_mm_extract_epi32, _mm_insert_epi32, __v4si, 4, int)
__LANE_ACCESS(_mm_extract_epi64, _mm_insert_epi64, __v2di, 2, long long)
#define _mm_stream_load_si128 _mm_load_si128

/* Widening */
__UNARY(_mm_cvtepi8_epi16, __m128i, __m128i, pmovsxbw)
__UNARY(_mm_cvtepi8_epi32, __m128i, __m128i, pmovsxbd)
__UNARY(_mm_cvtepi8_epi64, __m128i, __m128i, pmovsxbq)
__UNARY(_mm_cvtepi16_epi32, __m128i, __m128i, pmovsxwd)
__UNARY(_mm_cvtepi16_epi64, __m128i, __m128i, pmovsxwq)
__UNARY(_mm_cvtepi32_epi64, __m128i, __m128i, pmovsxdq)
__UNARY(_mm_cvtepu8_epi16, __m128i, __m128i, pmovzxbw)
__UNARY(_mm_cvtepu8_epi32, __m128i, __m128i, pmovzxbd)
__UNARY(_mm_cvtepu8_epi64, __m128i, __m128i, pmovzxbq)
__UNARY(_mm_cvtepu16_epi32, __m128i, __m128i, pmovzxwd)
__UNARY(_mm_cvtepu16_epi64, __m128i, __m128i, pmovzxwq)
__UNARY(_mm_cvtepu32_epi64, __m128i, __m128i, pmovzxdq)

/* CRC-32C */
#define __CRC(name, sum, type, instruction)                       \
  __INTRINSIC sum name(sum __crc, type __value) {                 \
    __asm__(#instruction " %1, %0" : "+r"(__crc) : "r"(__value)); \
    return __crc;                                                 \
  }

__CRC(_mm_crc32_u8, unsigned, unsigned char, crc32b)
__CRC(_mm_crc32_u16, unsigned, unsigned short, crc32w)
__CRC(_mm_crc32_u32, unsigned, unsigned, crc32l)
__CRC(_mm_crc32_u64, unsigned long long, unsigned long long, crc32q)

/* Comparing strings */
#define _SIDD_UBYTE_OPS 0x00
#define _SIDD_UWORD_OPS 0x01
#define _SIDD_SBYTE_OPS 0x02
#define _SIDD_SWORD_OPS 0x03
#define _SIDD_CMP_EQUAL_ANY 0x00
#define _SIDD_CMP_RANGES 0x04
#define _SIDD_CMP_EQUAL_EACH 0x08
#define _SIDD_CMP_EQUAL_ORDERED 0x0c
#define _SIDD_POSITIVE_POLARITY 0x00
#define _SIDD_NEGATIVE_POLARITY 0x10
#define _SIDD_MASKED_POSITIVE_POLARITY 0x20
#define _SIDD_MASKED_NEGATIVE_POLARITY 0x30
#define _SIDD_LEAST_SIGNIFICANT 0x00
#define _SIDD_MOST_SIGNIFICANT 0x40
#define _SIDD_BIT_MASK 0x00
#define _SIDD_UNIT_MASK 0x40

/*
 * The index comes in %ecx and the mask in %xmm0. `after` may turn a flag into the result. Only the
 * instructions for explicit lengths read %eax and %edx.
 */
#define __STRINGS(type, constraint, instruction, after, a, length_a, b, length_b, imm)          \
  (__extension__({                                                                              \
    type __result;                                                                              \
    __asm__(#instruction " %5, %2, %1" after                                                    \
            : constraint(__result)                                                              \
            : "x"((__m128i)(a)), "x"((__m128i)(b)), "a"((int)(length_a)), "d"((int)(length_b)), \
              "i"((imm) & 0xff)                                                                 \
            : "cc");                                                                            \
    __result;                                                                                   \
  }))

#define __STRING_INDEX(instruction, ...) __STRINGS(int, "=c", instruction, "", __VA_ARGS__)
#define __STRING_MASK(instruction, ...) __STRINGS(__m128i, "=Yz", instruction, "", __VA_ARGS__)
#define __STRING_FLAG(instruction, flag, ...) \
  __STRINGS(int, "=c", instruction, "; set" #flag " %%cl; movzbl %%cl, %0", __VA_ARGS__)

#define _mm_cmpistri(a, b, imm) __STRING_INDEX(pcmpistri, a, 0, b, 0, imm)
#define _mm_cmpistrm(a, b, imm) __STRING_MASK(pcmpistrm, a, 0, b, 0, imm)
#define _mm_cmpistra(a, b, imm) __STRING_FLAG(pcmpistri, nbe, a, 0, b, 0, imm)
#define _mm_cmpistrc(a, b, imm) __STRING_FLAG(pcmpistri, c, a, 0, b, 0, imm)
#define _mm_cmpistro(a, b, imm) __STRING_FLAG(pcmpistri, o, a, 0, b, 0, imm)
#define _mm_cmpistrs(a, b, imm) __STRING_FLAG(pcmpistri, s, a, 0, b, 0, imm)
#define _mm_cmpistrz(a, b, imm) __STRING_FLAG(pcmpistri, z, a, 0, b, 0, imm)
#define _mm_cmpestri(a, length_a, b, length_b, imm) \
  __STRING_INDEX(pcmpestri, a, length_a, b, length_b, imm)
#define _mm_cmpestrm(a, length_a, b, length_b, imm) \
  __STRING_MASK(pcmpestrm, a, length_a, b, length_b, imm)
#define _mm_cmpestra(a, length_a, b, length_b, imm) \
  __STRING_FLAG(pcmpestri, nbe, a, length_a, b, length_b, imm)
#define _mm_cmpestrc(a, length_a, b, length_b, imm) \
  __STRING_FLAG(pcmpestri, c, a, length_a, b, length_b, imm)
#define _mm_cmpestro(a, length_a, b, length_b, imm) \
  __STRING_FLAG(pcmpestri, o, a, length_a, b, length_b, imm)
#define _mm_cmpestrs(a, length_a, b, length_b, imm) \
  __STRING_FLAG(pcmpestri, s, a, length_a, b, length_b, imm)
#define _mm_cmpestrz(a, length_a, b, length_b, imm) \
  __STRING_FLAG(pcmpestri, z, a, length_a, b, length_b, imm)

#endif
