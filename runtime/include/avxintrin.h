/* AVX: vectors of eight floats or four doubles, and the ways to make and move 256 bits. */
#ifndef _AVXINTRIN_H_INCLUDED
#define _AVXINTRIN_H_INCLUDED

#include <__quern_halves.h>

/* Halves and memory, for each of the three types */
#define __WIDE_BASICS(suffix, half_name, type, half, element, unaligned)                          \
  __INTRINSIC type _mm256_setr_##half_name(half __low, half __high) {                             \
    return type##_join(__low, __high);                                                            \
  }                                                                                               \
  __INTRINSIC type _mm256_set_##half_name(half __high, half __low) {                              \
    return type##_join(__low, __high);                                                            \
  }                                                                                               \
  __INTRINSIC type _mm256_setzero_##suffix(void) { return __extension__(type){0}; }               \
  __INTRINSIC type _mm256_undefined_##suffix(void) { return _mm256_setzero_##suffix(); }          \
  __INTRINSIC half _mm256_extractf128_##suffix(type __a, int __half) {                            \
    return __half & 1 ? __HIGH(type, __a) : __LOW(type, __a);                                     \
  }                                                                                               \
  __INTRINSIC type _mm256_insertf128_##suffix(type __a, half __b, int __half) {                   \
    return __half & 1 ? type##_join(__LOW(type, __a), __b) : type##_join(__b, __HIGH(type, __a)); \
  }                                                                                               \
  __INTRINSIC half type##_pick(type __a, type __b, int __choice) {                                \
    if (__choice & 8) return __extension__(half){0};                                              \
    if (__choice & 2) return _mm256_extractf128_##suffix(__b, __choice);                          \
    return _mm256_extractf128_##suffix(__a, __choice);                                            \
  }                                                                                               \
  __INTRINSIC type _mm256_permute2f128_##suffix(type __a, type __b, int __choices) {              \
    return type##_join(type##_pick(__a, __b, __choices), type##_pick(__a, __b, __choices >> 4));  \
  }                                                                                               \
  __INTRINSIC type _mm256_load_##suffix(const element *__p) { return *(const type *)__p; }        \
  __INTRINSIC type _mm256_loadu_##suffix(const unaligned *__p) { return *(const type##_u *)__p; } \
  __INTRINSIC void _mm256_store_##suffix(element *__p, type __a) { *(type *)__p = __a; }          \
  __INTRINSIC void _mm256_storeu_##suffix(unaligned *__p, type __a) { *(type##_u *)__p = __a; }   \
  __INTRINSIC void _mm256_stream_##suffix(element *__p, type __a) {                               \
    _mm_stream_si128((__m128i *)__p, __LOW(__m256i, __a));                                        \
    _mm_stream_si128((__m128i *)__p + 1, __HIGH(__m256i, __a));                                   \
  }                                                                                               \
  __INTRINSIC type _mm256_loadu2_##half_name(const void *__high, const void *__low) {             \
    return type##_join(*(const half##_u *)__low, *(const half##_u *)__high);                      \
  }                                                                                               \
  __INTRINSIC void _mm256_storeu2_##half_name(void *__high, void *__low, type __a) {              \
    *(half##_u *)__low = __LOW(type, __a);                                                        \
    *(half##_u *)__high = __HIGH(type, __a);                                                      \
  }

__WIDE_BASICS(ps, m128, __m256, __m128, float, float)
__WIDE_BASICS(pd, m128d, __m256d, __m128d, double, double)
__WIDE_BASICS(si256, m128i, __m256i, __m128i, __m256i, __m256i_u)
#define _mm256_lddqu_si256 _mm256_loadu_si256

/* Only the lanes whose mask is negative are touched, so the others cannot fault. */
#define __MASKED_ACCESS(suffix, type, element, instruction)                                     \
  __INTRINSIC type##_half _mm_maskload_##suffix(const element *__p, __m128i __mask) {           \
    type##_half __result;                                                                       \
    __asm__ __volatile__(#instruction " (%1), %2, %0"                                           \
                         : "=x"(__result)                                                       \
                         : "r"(__p), "x"(__mask)                                                \
                         : "memory");                                                           \
    return __result;                                                                            \
  }                                                                                             \
  __INTRINSIC void _mm_maskstore_##suffix(element *__p, __m128i __mask, type##_half __a) {      \
    __asm__ __volatile__(#instruction " %2, %1, (%0)"                                           \
                         :                                                                      \
                         : "r"(__p), "x"(__mask), "x"(__a)                                      \
                         : "memory");                                                           \
  }                                                                                             \
  __INTRINSIC type _mm256_maskload_##suffix(const element *__p, __m256i __mask) {               \
    return type##_join(_mm_maskload_##suffix(__p, __LOW(__m256i, __mask)),                      \
                       _mm_maskload_##suffix(__p + 16 / sizeof *__p, __HIGH(__m256i, __mask))); \
  }                                                                                             \
  __INTRINSIC void _mm256_maskstore_##suffix(element *__p, __m256i __mask, type __a) {          \
    _mm_maskstore_##suffix(__p, __LOW(__m256i, __mask), __LOW(type, __a));                      \
    _mm_maskstore_##suffix(__p + 16 / sizeof *__p, __HIGH(__m256i, __mask), __HIGH(type, __a)); \
  }

__MASKED_ACCESS(ps, __m256, float, vmaskmovps)
__MASKED_ACCESS(pd, __m256d, double, vmaskmovpd)

/* Making vectors */
#define __SPLAT(suffix, type, element)                 \
  __INTRINSIC type _mm256_set1_##suffix(element __a) { \
    type##_half __half = _mm_set1_##suffix(__a);       \
    return type##_join(__half, __half);                \
  }

__SPLAT(ps, __m256, float)
__SPLAT(pd, __m256d, double)
__SPLAT(epi8, __m256i, char)
__SPLAT(epi16, __m256i, short)
__SPLAT(epi32, __m256i, int)
__SPLAT(epi64x, __m256i, long long)

/* Lists of parameters or arguments. `type` is empty for arguments. */
#define __LIST_2(type, name) type name##0, type name##1
#define __LIST_4(type, name) __LIST_2(type, name##0), __LIST_2(type, name##1)
#define __LIST_8(type, name) __LIST_4(type, name##0), __LIST_4(type, name##1)
#define __LIST_16(type, name) __LIST_8(type, name##0), __LIST_8(type, name##1)
#define __CALL(function, ...) function(__VA_ARGS__)

#define __FROM_LANES(suffix, type, element, lanes, each)                               \
  __INTRINSIC type _mm256_set_##suffix(each(element, __high), each(element, __low)) {  \
    return type##_join(__CALL(_mm_set_##suffix, each(, __low)),                        \
                       __CALL(_mm_set_##suffix, each(, __high)));                      \
  }                                                                                    \
  __INTRINSIC type _mm256_setr_##suffix(each(element, __low), each(element, __high)) { \
    return __extension__(type)(lanes){each(, __low), each(, __high)};                  \
  }

__FROM_LANES(ps, __m256, float, __v8sf, __LIST_4)
__FROM_LANES(pd, __m256d, double, __v4df, __LIST_2)
__FROM_LANES(epi8, __m256i, char, __v32qi, __LIST_16)
__FROM_LANES(epi16, __m256i, short, __v16hi, __LIST_8)
__FROM_LANES(epi32, __m256i, int, __v8si, __LIST_4)
__FROM_LANES(epi64x, __m256i, long long, __v4di, __LIST_2)

__INTRINSIC __m256 _mm256_broadcast_ss(const float *__p) {
  return _mm256_set1_ps(*(const __any_float *)__p);
}
__INTRINSIC __m256d _mm256_broadcast_sd(const double *__p) {
  return _mm256_set1_pd(*(const __any_double *)__p);
}
__INTRINSIC __m256 _mm256_broadcast_ps(const __m128 *__p) {
  return _mm256_set_m128(*(const __m128_u *)__p, *(const __m128_u *)__p);
}
__INTRINSIC __m256d _mm256_broadcast_pd(const __m128d *__p) {
  return _mm256_set_m128d(*(const __m128d_u *)__p, *(const __m128d_u *)__p);
}
#define _mm_broadcast_ss _mm_load1_ps

#define __WIDE_LANE(suffix, integer, count)                                              \
  __INTRINSIC integer _mm256_extract_##suffix(__m256i __a, int __lane) {                 \
    return _mm_extract_##suffix(_mm256_extractf128_si256(__a, __lane / count), __lane);  \
  }                                                                                      \
  __INTRINSIC __m256i _mm256_insert_##suffix(__m256i __a, integer __value, int __lane) { \
    __m128i __half = _mm256_extractf128_si256(__a, __lane / count);                      \
    return _mm256_insertf128_si256(__a, _mm_insert_##suffix(__half, __value, __lane),    \
                                   __lane / count);                                      \
  }

__WIDE_LANE(epi8, int, 16)
__WIDE_LANE(epi16, int, 8)
__WIDE_LANE(epi32, int, 4)
__WIDE_LANE(epi64, long long, 2)

/* Testing. Of two halves, neither flag is set unless both set it. */
#define __WIDE_TESTS(suffix, narrow, type)                                       \
  __INTRINSIC int _mm256_testz_##suffix(type __a, type __b) {                    \
    return _mm_testz_##narrow(__LOW(type, __a), __LOW(type, __b)) &              \
           _mm_testz_##narrow(__HIGH(type, __a), __HIGH(type, __b));             \
  }                                                                              \
  __INTRINSIC int _mm256_testc_##suffix(type __a, type __b) {                    \
    return _mm_testc_##narrow(__LOW(type, __a), __LOW(type, __b)) &              \
           _mm_testc_##narrow(__HIGH(type, __a), __HIGH(type, __b));             \
  }                                                                              \
  __INTRINSIC int _mm256_testnzc_##suffix(type __a, type __b) {                  \
    return !(_mm256_testz_##suffix(__a, __b) | _mm256_testc_##suffix(__a, __b)); \
  }

__WIDE_TESTS(si256, si128, __m256i)

/* What floats and doubles both have. A half has `count` lanes. */
#define __WIDE_FLOATS(suffix, type, count)                                                    \
  __HALVES_2(add_##suffix, type)                                                              \
  __HALVES_2(sub_##suffix, type)                                                              \
  __HALVES_2(mul_##suffix, type)                                                              \
  __HALVES_2(div_##suffix, type)                                                              \
  __HALVES_2(addsub_##suffix, type)                                                           \
  __HALVES_2(hadd_##suffix, type)                                                             \
  __HALVES_2(hsub_##suffix, type)                                                             \
  __HALVES_2(min_##suffix, type)                                                              \
  __HALVES_2(max_##suffix, type)                                                              \
  __HALVES_1(sqrt_##suffix, type, type)                                                       \
  __HALVES_2(and_##suffix, type)                                                              \
  __HALVES_2(andnot_##suffix, type)                                                           \
  __HALVES_2(or_##suffix, type)                                                               \
  __HALVES_2(xor_##suffix, type)                                                              \
  __HALVES_2(unpacklo_##suffix, type)                                                         \
  __HALVES_2(unpackhi_##suffix, type)                                                         \
  __HALVES_3(blendv_##suffix, type)                                                           \
  __THREE_OPERANDS(_mm_permutevar_##suffix, type##_half, __m128i, vpermil##suffix)            \
  __HALVES_AS(_mm256_permutevar_##suffix, _mm_permutevar_##suffix, type, __m256i)             \
  __FLAG(_mm_testz_##suffix, type##_half, vtest##suffix, z)                                   \
  __FLAG(_mm_testc_##suffix, type##_half, vtest##suffix, c)                                   \
  __FLAG(_mm_testnzc_##suffix, type##_half, vtest##suffix, a)                                 \
  __WIDE_TESTS(suffix, suffix, type)                                                          \
  __INTRINSIC int _mm256_movemask_##suffix(type __a) {                                        \
    return _mm_movemask_##suffix(__LOW(type, __a)) | _mm_movemask_##suffix(__HIGH(type, __a)) \
                                                         << count;                            \
  }

__WIDE_FLOATS(ps, __m256, 4)
__WIDE_FLOATS(pd, __m256d, 2)
__HALVES_1(rcp_ps, __m256, __m256)
__HALVES_1(rsqrt_ps, __m256, __m256)
__HALVES_1(movehdup_ps, __m256, __m256)
__HALVES_1(moveldup_ps, __m256, __m256)
__HALVES_1(movedup_pd, __m256d, __m256d)

#define _mm_permute_ps(a, imm) __UNARY_IMMEDIATE(__m128, vpermilps, a, imm)
#define _mm_permute_pd(a, imm) __UNARY_IMMEDIATE(__m128d, vpermilpd, a, imm)
#define _mm256_permute_ps(a, imm) __HALVES_IMMEDIATE_1(__m256, _mm_permute_ps, a, imm, imm)
#define _mm256_permute_pd(a, imm) __HALVES_IMMEDIATE_1(__m256d, _mm_permute_pd, a, imm, (imm) >> 2)
#define _mm256_shuffle_ps(a, b, imm) __HALVES_IMMEDIATE_2(__m256, _mm_shuffle_ps, a, b, imm, imm)
#define _mm256_shuffle_pd(a, b, imm) \
  __HALVES_IMMEDIATE_2(__m256d, _mm_shuffle_pd, a, b, imm, (imm) >> 2)
#define _mm256_blend_ps(a, b, imm) __HALVES_IMMEDIATE_2(__m256, _mm_blend_ps, a, b, imm, (imm) >> 4)
#define _mm256_blend_pd(a, b, imm) \
  __HALVES_IMMEDIATE_2(__m256d, _mm_blend_pd, a, b, imm, (imm) >> 2)
#define _mm256_dp_ps(a, b, imm) __HALVES_IMMEDIATE_2(__m256, _mm_dp_ps, a, b, imm, imm)
#define _mm256_round_ps(a, imm) __HALVES_IMMEDIATE_1(__m256, _mm_round_ps, a, imm, imm)
#define _mm256_round_pd(a, imm) __HALVES_IMMEDIATE_1(__m256d, _mm_round_pd, a, imm, imm)
#define _mm256_floor_ps(a) _mm256_round_ps(a, _MM_FROUND_FLOOR)
#define _mm256_floor_pd(a) _mm256_round_pd(a, _MM_FROUND_FLOOR)
#define _mm256_ceil_ps(a) _mm256_round_ps(a, _MM_FROUND_CEIL)
#define _mm256_ceil_pd(a) _mm256_round_pd(a, _MM_FROUND_CEIL)

/* Comparing */
#define _CMP_EQ_OQ 0
#define _CMP_LT_OS 1
#define _CMP_LE_OS 2
#define _CMP_UNORD_Q 3
#define _CMP_NEQ_UQ 4
#define _CMP_NLT_US 5
#define _CMP_NLE_US 6
#define _CMP_ORD_Q 7
#define _CMP_EQ_UQ 8
#define _CMP_NGE_US 9
#define _CMP_NGT_US 10
#define _CMP_FALSE_OQ 11
#define _CMP_NEQ_OQ 12
#define _CMP_GE_OS 13
#define _CMP_GT_OS 14
#define _CMP_TRUE_UQ 15
#define _CMP_EQ_OS 16
#define _CMP_LT_OQ 17
#define _CMP_LE_OQ 18
#define _CMP_UNORD_S 19
#define _CMP_NEQ_US 20
#define _CMP_NLT_UQ 21
#define _CMP_NLE_UQ 22
#define _CMP_ORD_S 23
#define _CMP_EQ_US 24
#define _CMP_NGE_UQ 25
#define _CMP_NGT_UQ 26
#define _CMP_FALSE_OS 27
#define _CMP_NEQ_OS 28
#define _CMP_GE_OQ 29
#define _CMP_GT_OQ 30
#define _CMP_TRUE_US 31

#define __PREDICATE(type, instruction, a, b, imm)               \
  (__extension__({                                              \
    type __result;                                              \
    __asm__(#instruction " %3, %2, %1, %0"                      \
            : "=x"(__result)                                    \
            : "x"((type)(a)), "x"((type)(b)), "i"((imm) & 31)); \
    __result;                                                   \
  }))

#define _mm_cmp_ps(a, b, imm) __PREDICATE(__m128, vcmpps, a, b, imm)
#define _mm_cmp_ss(a, b, imm) __PREDICATE(__m128, vcmpss, a, b, imm)
#define _mm_cmp_pd(a, b, imm) __PREDICATE(__m128d, vcmppd, a, b, imm)
#define _mm_cmp_sd(a, b, imm) __PREDICATE(__m128d, vcmpsd, a, b, imm)
#define _mm256_cmp_ps(a, b, imm) __HALVES_IMMEDIATE_2(__m256, _mm_cmp_ps, a, b, imm, imm)
#define _mm256_cmp_pd(a, b, imm) __HALVES_IMMEDIATE_2(__m256d, _mm_cmp_pd, a, b, imm, imm)

/* Converting */
__HALVES_1(cvtepi32_ps, __m256, __m256i)
__HALVES_1(cvtps_epi32, __m256i, __m256)
__HALVES_1(cvttps_epi32, __m256i, __m256)
__HALVES_WIDEN(cvtepi32_pd, __m256d, __m128i, 8)
__HALVES_WIDEN(cvtps_pd, __m256d, __m128, 8)

#define __FROM_DOUBLES(name, to)                                              \
  __INTRINSIC to _mm256_##name(__m256d __a) {                                 \
    return (to)_mm_unpacklo_epi64((__m128i)_mm_##name(__LOW(__m256d, __a)),   \
                                  (__m128i)_mm_##name(__HIGH(__m256d, __a))); \
  }

__FROM_DOUBLES(cvtpd_ps, __m128)
__FROM_DOUBLES(cvtpd_epi32, __m128i)
__FROM_DOUBLES(cvttpd_epi32, __m128i)
__INTRINSIC float _mm256_cvtss_f32(__m256 __a) { return __LOW(__m256, __a)[0]; }
__INTRINSIC double _mm256_cvtsd_f64(__m256d __a) { return __LOW(__m256d, __a)[0]; }
__INTRINSIC int _mm256_cvtsi256_si32(__m256i __a) { return _mm256_extract_epi32(__a, 0); }

__INTRINSIC __m256d _mm256_castps_pd(__m256 __a) { return (__m256d)__a; }
__INTRINSIC __m256i _mm256_castps_si256(__m256 __a) { return (__m256i)__a; }
__INTRINSIC __m256 _mm256_castpd_ps(__m256d __a) { return (__m256)__a; }
__INTRINSIC __m256i _mm256_castpd_si256(__m256d __a) { return (__m256i)__a; }
__INTRINSIC __m256 _mm256_castsi256_ps(__m256i __a) { return (__m256)__a; }
__INTRINSIC __m256d _mm256_castsi256_pd(__m256i __a) { return (__m256d)__a; }

#define __RESIZE(wide, narrow, type)                                                          \
  __INTRINSIC type##_half _mm256_cast##wide##_##narrow(type __a) { return __LOW(type, __a); } \
  __INTRINSIC type _mm256_zext##narrow##_##wide(type##_half __a) {                            \
    return type##_join(__a, __extension__(type##_half){0});                                   \
  }                                                                                           \
  __INTRINSIC type _mm256_cast##narrow##_##wide(type##_half __a) {                            \
    return _mm256_zext##narrow##_##wide(__a);                                                 \
  }

__RESIZE(ps256, ps128, __m256)
__RESIZE(pd256, pd128, __m256d)
__RESIZE(si256, si128, __m256i)

/* Compiled code never uses the upper halves of the registers, but assembly that it calls may. */
__BARRIER(_mm256_zeroupper, vzeroupper)
#define _mm256_zeroall _mm256_zeroupper

#endif
