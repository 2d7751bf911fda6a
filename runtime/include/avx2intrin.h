/* AVX2: vectors of 256 bits of integers. */
#ifndef _AVX2INTRIN_H_INCLUDED
#define _AVX2INTRIN_H_INCLUDED

#include <avxintrin.h>

/* Arithmetic */
#define __WIDE_INTEGERS(suffix)          \
  __HALVES_2(add_##suffix, __m256i)      \
  __HALVES_2(sub_##suffix, __m256i)      \
  __HALVES_2(cmpeq_##suffix, __m256i)    \
  __HALVES_2(cmpgt_##suffix, __m256i)    \
  __HALVES_2(unpacklo_##suffix, __m256i) \
  __HALVES_2(unpackhi_##suffix, __m256i)

#define __WIDE_BOUNDS(bits)           \
  __HALVES_2(min_epi##bits, __m256i)  \
  __HALVES_2(min_epu##bits, __m256i)  \
  __HALVES_2(max_epi##bits, __m256i)  \
  __HALVES_2(max_epu##bits, __m256i)  \
  __HALVES_2(sign_epi##bits, __m256i) \
  __HALVES_1(abs_epi##bits, __m256i, __m256i)

__WIDE_INTEGERS(epi8)
__WIDE_INTEGERS(epi16)
__WIDE_INTEGERS(epi32)
__WIDE_INTEGERS(epi64)
__WIDE_BOUNDS(8)
__WIDE_BOUNDS(16)
__WIDE_BOUNDS(32)
__HALVES_2(adds_epi8, __m256i)
__HALVES_2(adds_epi16, __m256i)
__HALVES_2(adds_epu8, __m256i)
__HALVES_2(adds_epu16, __m256i)
__HALVES_2(subs_epi8, __m256i)
__HALVES_2(subs_epi16, __m256i)
__HALVES_2(subs_epu8, __m256i)
__HALVES_2(subs_epu16, __m256i)
__HALVES_2(avg_epu8, __m256i)
__HALVES_2(avg_epu16, __m256i)
__HALVES_2(hadd_epi16, __m256i)
__HALVES_2(hadd_epi32, __m256i)
__HALVES_2(hsub_epi16, __m256i)
__HALVES_2(hsub_epi32, __m256i)
__HALVES_2(hadds_epi16, __m256i)
__HALVES_2(hsubs_epi16, __m256i)
__HALVES_2(madd_epi16, __m256i)
__HALVES_2(maddubs_epi16, __m256i)
__HALVES_2(mulhi_epi16, __m256i)
__HALVES_2(mulhrs_epi16, __m256i)
__HALVES_2(mullo_epi16, __m256i)
__HALVES_2(mulhi_epu16, __m256i)
__HALVES_2(mullo_epi32, __m256i)
__HALVES_2(mul_epi32, __m256i)
__HALVES_2(mul_epu32, __m256i)
__HALVES_2(sad_epu8, __m256i)
__HALVES_AS(_mm256_and_si256, _mm_and_si128, __m256i, __m256i)
__HALVES_AS(_mm256_andnot_si256, _mm_andnot_si128, __m256i, __m256i)
__HALVES_AS(_mm256_or_si256, _mm_or_si128, __m256i, __m256i)
__HALVES_AS(_mm256_xor_si256, _mm_xor_si128, __m256i, __m256i)
#define _mm256_mpsadbw_epu8(a, b, imm) \
  __HALVES_IMMEDIATE_2(__m256i, _mm_mpsadbw_epu8, a, b, imm, (imm) >> 3)

/* Shifts */
#define __ONE_COUNT(name, counter)                                  \
  __INTRINSIC __m256i _mm256_##name(__m256i __a, counter __count) { \
    return __m256i_join(_mm_##name(__LOW(__m256i, __a), __count),   \
                        _mm_##name(__HIGH(__m256i, __a), __count)); \
  }

#define __WIDE_SHIFT(direction, suffix)      \
  __ONE_COUNT(direction##_##suffix, __m128i) \
  __ONE_COUNT(direction##i_##suffix, int)

#define __OWN_COUNTS(name, instruction)                       \
  __THREE_OPERANDS(_mm_##name, __m128i, __m128i, instruction) \
  __HALVES_2(name, __m256i)

__WIDE_SHIFT(sll, epi16)
__WIDE_SHIFT(sll, epi32)
__WIDE_SHIFT(sll, epi64)
__WIDE_SHIFT(srl, epi16)
__WIDE_SHIFT(srl, epi32)
__WIDE_SHIFT(srl, epi64)
__WIDE_SHIFT(sra, epi16)
__WIDE_SHIFT(sra, epi32)
__OWN_COUNTS(sllv_epi32, vpsllvd)
__OWN_COUNTS(sllv_epi64, vpsllvq)
__OWN_COUNTS(srlv_epi32, vpsrlvd)
__OWN_COUNTS(srlv_epi64, vpsrlvq)
__OWN_COUNTS(srav_epi32, vpsravd)
#define _mm256_slli_si256(a, imm) __HALVES_IMMEDIATE_1(__m256i, _mm_slli_si128, a, imm, imm)
#define _mm256_srli_si256(a, imm) __HALVES_IMMEDIATE_1(__m256i, _mm_srli_si128, a, imm, imm)
#define _mm256_bslli_epi128 _mm256_slli_si256
#define _mm256_bsrli_epi128 _mm256_srli_si256

/* Rearranging within each half */
__HALVES_2(packs_epi16, __m256i)
__HALVES_2(packs_epi32, __m256i)
__HALVES_2(packus_epi16, __m256i)
__HALVES_2(packus_epi32, __m256i)
__HALVES_2(shuffle_epi8, __m256i)
__HALVES_3(blendv_epi8, __m256i)
#define _mm_blend_epi32(a, b, imm) __BINARY_IMMEDIATE(__m128i, blendps, a, b, imm)
#define _mm256_blend_epi32(a, b, imm) \
  __HALVES_IMMEDIATE_2(__m256i, _mm_blend_epi32, a, b, imm, (imm) >> 4)
#define _mm256_blend_epi16(a, b, imm) __HALVES_IMMEDIATE_2(__m256i, _mm_blend_epi16, a, b, imm, imm)
#define _mm256_alignr_epi8(a, b, imm) __HALVES_IMMEDIATE_2(__m256i, _mm_alignr_epi8, a, b, imm, imm)
#define _mm256_shuffle_epi32(a, imm) __HALVES_IMMEDIATE_1(__m256i, _mm_shuffle_epi32, a, imm, imm)
#define _mm256_shufflelo_epi16(a, imm) \
  __HALVES_IMMEDIATE_1(__m256i, _mm_shufflelo_epi16, a, imm, imm)
#define _mm256_shufflehi_epi16(a, imm) \
  __HALVES_IMMEDIATE_1(__m256i, _mm_shufflehi_epi16, a, imm, imm)

/* Rearranging across the halves */
#define _mm256_extracti128_si256 _mm256_extractf128_si256
#define _mm256_inserti128_si256 _mm256_insertf128_si256
#define _mm256_permute2x128_si256 _mm256_permute2f128_si256

#define __TWO_OF_FOUR(variable, imm)                        \
  _mm_shuffle_pd(__HALF(__m256d, variable, (imm) >> 1 & 1), \
                 __HALF(__m256d, variable, (imm) >> 3 & 1), ((imm) & 1) | ((imm) >> 1 & 2))
#define _mm256_permute4x64_pd(a, imm)                                              \
  (__extension__({                                                                 \
    __m256d __first = (__m256d)(a);                                                \
    __m256d_join(__TWO_OF_FOUR(__first, imm), __TWO_OF_FOUR(__first, (imm) >> 4)); \
  }))
#define _mm256_permute4x64_epi64(a, imm) ((__m256i)_mm256_permute4x64_pd(a, imm))

__INTRINSIC __m128 __four_of_eight(__m256 __a, __m128i __indexes) {
  return _mm_blendv_ps(_mm_permutevar_ps(__LOW(__m256, __a), __indexes),
                       _mm_permutevar_ps(__HIGH(__m256, __a), __indexes),
                       (__m128)_mm_slli_epi32(__indexes, 29));
}
__INTRINSIC __m256 _mm256_permutevar8x32_ps(__m256 __a, __m256i __indexes) {
  return __m256_join(__four_of_eight(__a, __LOW(__m256i, __indexes)),
                     __four_of_eight(__a, __HIGH(__m256i, __indexes)));
}
__INTRINSIC __m256i _mm256_permutevar8x32_epi32(__m256i __a, __m256i __indexes) {
  return (__m256i)_mm256_permutevar8x32_ps((__m256)__a, __indexes);
}
__INTRINSIC int _mm256_movemask_epi8(__m256i __a) {
  unsigned __high = (unsigned)_mm_movemask_epi8(__HIGH(__m256i, __a));
  return _mm_movemask_epi8(__LOW(__m256i, __a)) | (int)(__high << 16);
}

#define __BROADCAST(name, type, instruction)                 \
  __UNARY(_mm_##name, type##_half, type##_half, instruction) \
  __INTRINSIC type _mm256_##name(type##_half __a) {          \
    __a = _mm_##name(__a);                                   \
    return type##_join(__a, __a);                            \
  }

__BROADCAST(broadcastb_epi8, __m256i, vpbroadcastb)
__BROADCAST(broadcastw_epi16, __m256i, vpbroadcastw)
__BROADCAST(broadcastd_epi32, __m256i, vpbroadcastd)
__BROADCAST(broadcastq_epi64, __m256i, vpbroadcastq)
__BROADCAST(broadcastss_ps, __m256, vbroadcastss)
__BROADCAST(broadcastsd_pd, __m256d, movddup)
__INTRINSIC __m256i _mm256_broadcastsi128_si256(__m128i __a) { return __m256i_join(__a, __a); }
#define _mm_broadcastsi128_si256 _mm256_broadcastsi128_si256

/* Widening */
__HALVES_WIDEN(cvtepi8_epi16, __m256i, __m128i, 8)
__HALVES_WIDEN(cvtepi8_epi32, __m256i, __m128i, 4)
__HALVES_WIDEN(cvtepi8_epi64, __m256i, __m128i, 2)
__HALVES_WIDEN(cvtepi16_epi32, __m256i, __m128i, 8)
__HALVES_WIDEN(cvtepi16_epi64, __m256i, __m128i, 4)
__HALVES_WIDEN(cvtepi32_epi64, __m256i, __m128i, 8)
__HALVES_WIDEN(cvtepu8_epi16, __m256i, __m128i, 8)
__HALVES_WIDEN(cvtepu8_epi32, __m256i, __m128i, 4)
__HALVES_WIDEN(cvtepu8_epi64, __m256i, __m128i, 2)
__HALVES_WIDEN(cvtepu16_epi32, __m256i, __m128i, 8)
__HALVES_WIDEN(cvtepu16_epi64, __m256i, __m128i, 4)
__HALVES_WIDEN(cvtepu32_epi64, __m256i, __m128i, 8)

/* Memory */
__MASKED_ACCESS(epi32, __m256i, int, vpmaskmovd)
__MASKED_ACCESS(epi64, __m256i, long long, vpmaskmovq)
#define _mm256_stream_load_si256 _mm256_load_si256

/* A gather loads a lane at a time. Lanes of the result that have no index are zero. */
#define __GATHER(size, name, type, element, lane, indexes, index)                             \
  __INTRINSIC type size##_mask_##name(type __a, const element *__base, indexes __indexes,     \
                                      type __mask, int __scale) {                             \
    for (unsigned __at = 0; __at < sizeof(type) / sizeof(lane); __at++) {                     \
      lane *__result = (lane *)&__a + __at;                                                   \
      if (__at >= sizeof(indexes) / sizeof(index))                                            \
        *__result = 0;                                                                        \
      else if (((lane *)&__mask)[__at] < 0)                                                   \
        *__result = *(const lane *)((__UINTPTR_TYPE__)__base +                                \
                                    (__UINTPTR_TYPE__)((index *)&__indexes)[__at] * __scale); \
    }                                                                                         \
    return __a;                                                                               \
  }                                                                                           \
  __INTRINSIC type size##_##name(const element *__base, indexes __indexes, int __scale) {     \
    type __zero = {0};                                                                        \
    return size##_mask_##name(__zero, __base, __indexes, (type)(__zero == __zero), __scale);  \
  }

#define __GATHERS(suffix, type, element, lane, by_words, from_longs)                 \
  __GATHER(_mm, i32gather_##suffix, type##_half, element, lane, __m128i, __any_int)  \
  __GATHER(_mm, i64gather_##suffix, type##_half, element, lane, __m128i, __any_long) \
  __GATHER(_mm256, i32gather_##suffix, type, element, lane, by_words, __any_int)     \
  __GATHER(_mm256, i64gather_##suffix, from_longs, element, lane, __m256i, __any_long)

__GATHERS(ps, __m256, float, __any_int, __m256i, __m128)
__GATHERS(epi32, __m256i, int, __any_int, __m256i, __m128i)
__GATHERS(pd, __m256d, double, __any_long, __m128i, __m256d)
__GATHERS(epi64, __m256i, long long, __any_long, __m128i, __m256i)

#endif
