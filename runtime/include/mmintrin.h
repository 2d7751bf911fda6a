/*
 * MMX, and what SSE to SSSE3 added to it. An `__m64` is worked on as the low half of a 128-bit
 * vector, so the x87 registers are left alone. These are macros, which cost little where unused.
 */
#ifndef _MMINTRIN_H_INCLUDED
#define _MMINTRIN_H_INCLUDED

#include <__quern_intrin.h>

#define __WIDEN(a) _mm_movpi64_epi64(a)
#define __NARROW(a) _mm_movepi64_pi64(a)
#define __ON_HALF(wide, a) __NARROW(wide(__WIDEN(a)))
#define __ON_HALVES(wide, a, b) __NARROW(wide(__WIDEN(a), __WIDEN(b)))
/* For those that take neighbouring lanes, first of one operand and then of the other. */
#define __ON_JOINED(wide, a, b) __NARROW(wide(_mm_setr_epi64(a, b), _mm_setzero_si128()))
#define __UPPER_HALF(wide, a, b) ((__m64)wide(__WIDEN(a), __WIDEN(b))[1])

typedef char __v8qi __attribute__((__vector_size__(8)));
typedef short __v4hi __attribute__((__vector_size__(8)));
typedef int __v2si __attribute__((__vector_size__(8)));
typedef long long __v1di __attribute__((__vector_size__(8)));
typedef float __v2sf __attribute__((__vector_size__(8)));

/* Making vectors */
__INTRINSIC void _mm_empty(void) { __asm__ __volatile__("emms"); }
__INTRINSIC __m64 _mm_set_pi32(int __e1, int __e0) { return __extension__(__m64){__e0, __e1}; }
__INTRINSIC __m64 _mm_setzero_si64(void) { return _mm_set_pi32(0, 0); }
__INTRINSIC __m64 _mm_cvtsi32_si64(int __a) { return _mm_set_pi32(0, __a); }
__INTRINSIC int _mm_cvtsi64_si32(__m64 __a) { return __a[0]; }
__INTRINSIC __m64 _mm_cvtsi64_m64(long long __a) { return (__m64)__a; }
__INTRINSIC long long _mm_cvtm64_si64(__m64 __a) { return (long long)__a; }
#define _mm_set_pi16(...) __NARROW(_mm_set_epi16(0, 0, 0, 0, __VA_ARGS__))
#define _mm_set_pi8(...) __NARROW(_mm_set_epi8(0, 0, 0, 0, 0, 0, 0, 0, __VA_ARGS__))
#define _mm_setr_pi32(...) __NARROW(_mm_setr_epi32(__VA_ARGS__, 0, 0))
#define _mm_setr_pi16(...) __NARROW(_mm_setr_epi16(__VA_ARGS__, 0, 0, 0, 0))
#define _mm_setr_pi8(...) __NARROW(_mm_setr_epi8(__VA_ARGS__, 0, 0, 0, 0, 0, 0, 0, 0))
#define _mm_set1_pi32(a) __NARROW(_mm_set1_epi32(a))
#define _mm_set1_pi16(a) __NARROW(_mm_set1_epi16(a))
#define _mm_set1_pi8(a) __NARROW(_mm_set1_epi8(a))
#define _mm_set_pi64x _mm_cvtsi64_m64
#define _mm_cvtsi64x_si64 _mm_cvtsi64_m64
#define _mm_cvtsi64_si64x _mm_cvtm64_si64

/* Arithmetic */
#define _mm_add_pi8(a, b) __ON_HALVES(_mm_add_epi8, a, b)
#define _mm_add_pi16(a, b) __ON_HALVES(_mm_add_epi16, a, b)
#define _mm_add_pi32(a, b) __ON_HALVES(_mm_add_epi32, a, b)
#define _mm_add_si64(a, b) __ON_HALVES(_mm_add_epi64, a, b)
#define _mm_sub_pi8(a, b) __ON_HALVES(_mm_sub_epi8, a, b)
#define _mm_sub_pi16(a, b) __ON_HALVES(_mm_sub_epi16, a, b)
#define _mm_sub_pi32(a, b) __ON_HALVES(_mm_sub_epi32, a, b)
#define _mm_sub_si64(a, b) __ON_HALVES(_mm_sub_epi64, a, b)
#define _mm_adds_pi8(a, b) __ON_HALVES(_mm_adds_epi8, a, b)
#define _mm_adds_pi16(a, b) __ON_HALVES(_mm_adds_epi16, a, b)
#define _mm_adds_pu8(a, b) __ON_HALVES(_mm_adds_epu8, a, b)
#define _mm_adds_pu16(a, b) __ON_HALVES(_mm_adds_epu16, a, b)
#define _mm_subs_pi8(a, b) __ON_HALVES(_mm_subs_epi8, a, b)
#define _mm_subs_pi16(a, b) __ON_HALVES(_mm_subs_epi16, a, b)
#define _mm_subs_pu8(a, b) __ON_HALVES(_mm_subs_epu8, a, b)
#define _mm_subs_pu16(a, b) __ON_HALVES(_mm_subs_epu16, a, b)
#define _mm_madd_pi16(a, b) __ON_HALVES(_mm_madd_epi16, a, b)
#define _mm_maddubs_pi16(a, b) __ON_HALVES(_mm_maddubs_epi16, a, b)
#define _mm_mulhi_pi16(a, b) __ON_HALVES(_mm_mulhi_epi16, a, b)
#define _mm_mulhi_pu16(a, b) __ON_HALVES(_mm_mulhi_epu16, a, b)
#define _mm_mulhrs_pi16(a, b) __ON_HALVES(_mm_mulhrs_epi16, a, b)
#define _mm_mullo_pi16(a, b) __ON_HALVES(_mm_mullo_epi16, a, b)
#define _mm_mul_su32(a, b) __ON_HALVES(_mm_mul_epu32, a, b)
#define _mm_avg_pu8(a, b) __ON_HALVES(_mm_avg_epu8, a, b)
#define _mm_avg_pu16(a, b) __ON_HALVES(_mm_avg_epu16, a, b)
#define _mm_min_pi16(a, b) __ON_HALVES(_mm_min_epi16, a, b)
#define _mm_max_pi16(a, b) __ON_HALVES(_mm_max_epi16, a, b)
#define _mm_min_pu8(a, b) __ON_HALVES(_mm_min_epu8, a, b)
#define _mm_max_pu8(a, b) __ON_HALVES(_mm_max_epu8, a, b)
#define _mm_sad_pu8(a, b) __ON_HALVES(_mm_sad_epu8, a, b)
#define _mm_and_si64(a, b) __ON_HALVES(_mm_and_si128, a, b)
#define _mm_andnot_si64(a, b) __ON_HALVES(_mm_andnot_si128, a, b)
#define _mm_or_si64(a, b) __ON_HALVES(_mm_or_si128, a, b)
#define _mm_xor_si64(a, b) __ON_HALVES(_mm_xor_si128, a, b)
#define _mm_cmpeq_pi8(a, b) __ON_HALVES(_mm_cmpeq_epi8, a, b)
#define _mm_cmpeq_pi16(a, b) __ON_HALVES(_mm_cmpeq_epi16, a, b)
#define _mm_cmpeq_pi32(a, b) __ON_HALVES(_mm_cmpeq_epi32, a, b)
#define _mm_cmpgt_pi8(a, b) __ON_HALVES(_mm_cmpgt_epi8, a, b)
#define _mm_cmpgt_pi16(a, b) __ON_HALVES(_mm_cmpgt_epi16, a, b)
#define _mm_cmpgt_pi32(a, b) __ON_HALVES(_mm_cmpgt_epi32, a, b)
#define _mm_sign_pi8(a, b) __ON_HALVES(_mm_sign_epi8, a, b)
#define _mm_sign_pi16(a, b) __ON_HALVES(_mm_sign_epi16, a, b)
#define _mm_sign_pi32(a, b) __ON_HALVES(_mm_sign_epi32, a, b)
#define _mm_abs_pi8(a) __ON_HALF(_mm_abs_epi8, a)
#define _mm_abs_pi16(a) __ON_HALF(_mm_abs_epi16, a)
#define _mm_abs_pi32(a) __ON_HALF(_mm_abs_epi32, a)
#define _mm_hadd_pi16(a, b) __ON_JOINED(_mm_hadd_epi16, a, b)
#define _mm_hadd_pi32(a, b) __ON_JOINED(_mm_hadd_epi32, a, b)
#define _mm_hadds_pi16(a, b) __ON_JOINED(_mm_hadds_epi16, a, b)
#define _mm_hsub_pi16(a, b) __ON_JOINED(_mm_hsub_epi16, a, b)
#define _mm_hsub_pi32(a, b) __ON_JOINED(_mm_hsub_epi32, a, b)
#define _mm_hsubs_pi16(a, b) __ON_JOINED(_mm_hsubs_epi16, a, b)

/* Shifts */
#define _mm_sll_pi16(a, b) __ON_HALVES(_mm_sll_epi16, a, b)
#define _mm_sll_pi32(a, b) __ON_HALVES(_mm_sll_epi32, a, b)
#define _mm_sll_si64(a, b) __ON_HALVES(_mm_sll_epi64, a, b)
#define _mm_srl_pi16(a, b) __ON_HALVES(_mm_srl_epi16, a, b)
#define _mm_srl_pi32(a, b) __ON_HALVES(_mm_srl_epi32, a, b)
#define _mm_srl_si64(a, b) __ON_HALVES(_mm_srl_epi64, a, b)
#define _mm_sra_pi16(a, b) __ON_HALVES(_mm_sra_epi16, a, b)
#define _mm_sra_pi32(a, b) __ON_HALVES(_mm_sra_epi32, a, b)
#define _mm_slli_pi16(a, count) __NARROW(_mm_slli_epi16(__WIDEN(a), count))
#define _mm_slli_pi32(a, count) __NARROW(_mm_slli_epi32(__WIDEN(a), count))
#define _mm_slli_si64(a, count) __NARROW(_mm_slli_epi64(__WIDEN(a), count))
#define _mm_srli_pi16(a, count) __NARROW(_mm_srli_epi16(__WIDEN(a), count))
#define _mm_srli_pi32(a, count) __NARROW(_mm_srli_epi32(__WIDEN(a), count))
#define _mm_srli_si64(a, count) __NARROW(_mm_srli_epi64(__WIDEN(a), count))
#define _mm_srai_pi16(a, count) __NARROW(_mm_srai_epi16(__WIDEN(a), count))
#define _mm_srai_pi32(a, count) __NARROW(_mm_srai_epi32(__WIDEN(a), count))

/* Rearranging */
#define _mm_packs_pi16(a, b) __ON_JOINED(_mm_packs_epi16, a, b)
#define _mm_packs_pi32(a, b) __ON_JOINED(_mm_packs_epi32, a, b)
#define _mm_packs_pu16(a, b) __ON_JOINED(_mm_packus_epi16, a, b)
#define _mm_unpacklo_pi8(a, b) __ON_HALVES(_mm_unpacklo_epi8, a, b)
#define _mm_unpacklo_pi16(a, b) __ON_HALVES(_mm_unpacklo_epi16, a, b)
#define _mm_unpacklo_pi32(a, b) __ON_HALVES(_mm_unpacklo_epi32, a, b)
#define _mm_unpackhi_pi8(a, b) __UPPER_HALF(_mm_unpacklo_epi8, a, b)
#define _mm_unpackhi_pi16(a, b) __UPPER_HALF(_mm_unpacklo_epi16, a, b)
#define _mm_unpackhi_pi32(a, b) __UPPER_HALF(_mm_unpacklo_epi32, a, b)
#define _mm_shuffle_pi8(a, b) __NARROW(_mm_shuffle_epi8(_mm_set1_epi64(a), __WIDEN(b)))
#define _mm_shuffle_pi16(a, imm) __NARROW(_mm_shufflelo_epi16(__WIDEN(a), imm))
#define _mm_alignr_pi8(a, b, imm) __NARROW(_mm_srli_si128(_mm_set_epi64(a, b), imm))
#define _mm_extract_pi16(a, lane) _mm_extract_epi16(__WIDEN(a), (lane) & 3)
#define _mm_insert_pi16(a, value, lane) __NARROW(_mm_insert_epi16(__WIDEN(a), value, (lane) & 3))
#define _mm_movemask_pi8(a) _mm_movemask_epi8(__WIDEN(a))

/* Converting */
#define __PAIR_OF_FLOATS(a) ((__m128)_mm_move_epi64((__m128i)(a)))
#define __TO_TOP(bits, a) _mm_unpacklo_epi##bits(_mm_setzero_si128(), a)
#define _mm_cvtps_pi32(a) __NARROW(_mm_cvtps_epi32(__PAIR_OF_FLOATS(a)))
#define _mm_cvttps_pi32(a) __NARROW(_mm_cvttps_epi32(__PAIR_OF_FLOATS(a)))
#define _mm_cvtpd_pi32(a) __NARROW(_mm_cvtpd_epi32(a))
#define _mm_cvttpd_pi32(a) __NARROW(_mm_cvttpd_epi32(a))
#define _mm_cvtps_pi16(a) __NARROW(_mm_packs_epi32(_mm_cvtps_epi32(a), _mm_setzero_si128()))
#define _mm_cvtps_pi8(a) _mm_packs_pi16(_mm_cvtps_pi16(a), _mm_setzero_si64())
#define _mm_cvtpi32_pd(a) _mm_cvtepi32_pd(__WIDEN(a))
#define _mm_cvtpi32_ps(a, b) \
  ((__m128)_mm_move_sd((__m128d)(a), (__m128d)_mm_cvtepi32_ps(__WIDEN(b))))
#define _mm_cvtpi32x2_ps(a, b) _mm_cvtepi32_ps(_mm_setr_epi64(a, b))
#define _mm_cvtpi16_ps(a) _mm_cvtepi32_ps(_mm_srai_epi32(__TO_TOP(16, __WIDEN(a)), 16))
#define _mm_cvtpu16_ps(a) _mm_cvtepi32_ps(_mm_srli_epi32(__TO_TOP(16, __WIDEN(a)), 16))
#define _mm_cvtpi8_ps(a) _mm_cvtpi16_ps(__NARROW(_mm_srai_epi16(__TO_TOP(8, __WIDEN(a)), 8)))
#define _mm_cvtpu8_ps(a) _mm_cvtpu16_ps(_mm_unpacklo_pi8(a, _mm_setzero_si64()))
#define _mm_cvt_ps2pi _mm_cvtps_pi32
#define _mm_cvtt_ps2pi _mm_cvttps_pi32
#define _mm_cvt_pi2ps _mm_cvtpi32_ps

/* Memory */
#define _mm_stream_pi(p, a) _mm_stream_si64((long long *)(p), _mm_cvtm64_si64(a))
__INTRINSIC void _mm_maskmove_si64(__m64 __a, __m64 __mask, char *__p) {
  for (int __at = 0; __at < 8; __at++)
    if (((signed char *)&__mask)[__at] < 0) __p[__at] = ((char *)&__a)[__at];
}

/* The names that follow the instructions */
#define _m_empty _mm_empty
#define _m_from_int64 _mm_cvtsi64_m64
#define _m_from_int _mm_cvtsi32_si64
#define _m_maskmovq _mm_maskmove_si64
#define _m_packssdw _mm_packs_pi32
#define _m_packsswb _mm_packs_pi16
#define _m_packuswb _mm_packs_pu16
#define _m_paddb _mm_add_pi8
#define _m_paddd _mm_add_pi32
#define _m_paddsb _mm_adds_pi8
#define _m_paddsw _mm_adds_pi16
#define _m_paddusb _mm_adds_pu8
#define _m_paddusw _mm_adds_pu16
#define _m_paddw _mm_add_pi16
#define _m_pand _mm_and_si64
#define _m_pandn _mm_andnot_si64
#define _m_pavgb _mm_avg_pu8
#define _m_pavgw _mm_avg_pu16
#define _m_pcmpeqb _mm_cmpeq_pi8
#define _m_pcmpeqd _mm_cmpeq_pi32
#define _m_pcmpeqw _mm_cmpeq_pi16
#define _m_pcmpgtb _mm_cmpgt_pi8
#define _m_pcmpgtd _mm_cmpgt_pi32
#define _m_pcmpgtw _mm_cmpgt_pi16
#define _m_pextrw _mm_extract_pi16
#define _m_pinsrw _mm_insert_pi16
#define _m_pmaddwd _mm_madd_pi16
#define _m_pmaxsw _mm_max_pi16
#define _m_pmaxub _mm_max_pu8
#define _m_pminsw _mm_min_pi16
#define _m_pminub _mm_min_pu8
#define _m_pmovmskb _mm_movemask_pi8
#define _m_pmulhuw _mm_mulhi_pu16
#define _m_pmulhw _mm_mulhi_pi16
#define _m_pmullw _mm_mullo_pi16
#define _m_por _mm_or_si64
#define _m_psadbw _mm_sad_pu8
#define _m_pshufw _mm_shuffle_pi16
#define _m_pslld _mm_sll_pi32
#define _m_pslldi _mm_slli_pi32
#define _m_psllq _mm_sll_si64
#define _m_psllqi _mm_slli_si64
#define _m_psllw _mm_sll_pi16
#define _m_psllwi _mm_slli_pi16
#define _m_psrad _mm_sra_pi32
#define _m_psradi _mm_srai_pi32
#define _m_psraw _mm_sra_pi16
#define _m_psrawi _mm_srai_pi16
#define _m_psrld _mm_srl_pi32
#define _m_psrldi _mm_srli_pi32
#define _m_psrlq _mm_srl_si64
#define _m_psrlqi _mm_srli_si64
#define _m_psrlw _mm_srl_pi16
#define _m_psrlwi _mm_srli_pi16
#define _m_psubb _mm_sub_pi8
#define _m_psubd _mm_sub_pi32
#define _m_psubsb _mm_subs_pi8
#define _m_psubsw _mm_subs_pi16
#define _m_psubusb _mm_subs_pu8
#define _m_psubusw _mm_subs_pu16
#define _m_psubw _mm_sub_pi16
#define _m_punpckhbw _mm_unpackhi_pi8
#define _m_punpckhdq _mm_unpackhi_pi32
#define _m_punpckhwd _mm_unpackhi_pi16
#define _m_punpcklbw _mm_unpacklo_pi8
#define _m_punpckldq _mm_unpacklo_pi32
#define _m_punpcklwd _mm_unpacklo_pi16
#define _m_pxor _mm_xor_si64
#define _m_to_int64 _mm_cvtm64_si64
#define _m_to_int _mm_cvtsi64_si32

#include <xmmintrin.h>

#endif
