/* SSE: vectors of four floats. */
#ifndef _XMMINTRIN_H_INCLUDED
#define _XMMINTRIN_H_INCLUDED

#include <mmintrin.h>
#if __STDC_HOSTED__
#include <mm_malloc.h>
#endif

#define _MM_SHUFFLE(e3, e2, e1, e0) (((e3) << 6) | ((e2) << 4) | ((e1) << 2) | (e0))

/* Making vectors */
__INTRINSIC __m128 _mm_setr_ps(float __e0, float __e1, float __e2, float __e3) {
  return __extension__(__m128){__e0, __e1, __e2, __e3};
}
__INTRINSIC __m128 _mm_set_ps(float __e3, float __e2, float __e1, float __e0) {
  return _mm_setr_ps(__e0, __e1, __e2, __e3);
}
__INTRINSIC __m128 _mm_set1_ps(float __a) { return _mm_setr_ps(__a, __a, __a, __a); }
__INTRINSIC __m128 _mm_set_ss(float __a) { return _mm_setr_ps(__a, 0, 0, 0); }
__INTRINSIC __m128 _mm_setzero_ps(void) { return _mm_set1_ps(0); }
#define _mm_set_ps1 _mm_set1_ps
#define _mm_undefined_ps _mm_setzero_ps

/* Arithmetic */
__OPERATOR(_mm_add_ps, __m128, __v4sf, +)
__OPERATOR(_mm_sub_ps, __m128, __v4sf, -)
__OPERATOR(_mm_mul_ps, __m128, __v4sf, *)
__OPERATOR(_mm_div_ps, __m128, __v4sf, /)
__BINARY(_mm_add_ss, __m128, addss)
__BINARY(_mm_sub_ss, __m128, subss)
__BINARY(_mm_mul_ss, __m128, mulss)
__BINARY(_mm_div_ss, __m128, divss)
__BINARY(_mm_min_ss, __m128, minss)
__BINARY(_mm_max_ss, __m128, maxss)
__BINARY(_mm_min_ps, __m128, minps)
__BINARY(_mm_max_ps, __m128, maxps)
__UNARY(_mm_sqrt_ps, __m128, __m128, sqrtps)
__UNARY(_mm_rcp_ps, __m128, __m128, rcpps)
__UNARY(_mm_rsqrt_ps, __m128, __m128, rsqrtps)
__IN_PLACE(_mm_sqrt_ss, sqrtss)
__IN_PLACE(_mm_rcp_ss, rcpss)
__IN_PLACE(_mm_rsqrt_ss, rsqrtss)
__BINARY(_mm_and_ps, __m128, andps)
__BINARY(_mm_andnot_ps, __m128, andnps)
__BINARY(_mm_or_ps, __m128, orps)
__BINARY(_mm_xor_ps, __m128, xorps)

/* Rearranging */
__BINARY(_mm_move_ss, __m128, movss)
__BINARY(_mm_unpacklo_ps, __m128, unpcklps)
__BINARY(_mm_unpackhi_ps, __m128, unpckhps)
__BINARY(_mm_movehl_ps, __m128, movhlps)
__BINARY(_mm_movelh_ps, __m128, movlhps)
__TO_INTEGER(_mm_movemask_ps, int, __m128, movmskps)
#define _mm_shuffle_ps(a, b, imm) __BINARY_IMMEDIATE(__m128, shufps, a, b, imm)

/* Comparing */
__BINARY(_mm_cmpeq_ps, __m128, cmpeqps)
__BINARY(_mm_cmpeq_ss, __m128, cmpeqss)
__BINARY(_mm_cmplt_ps, __m128, cmpltps)
__BINARY(_mm_cmplt_ss, __m128, cmpltss)
__BINARY(_mm_cmple_ps, __m128, cmpleps)
__BINARY(_mm_cmple_ss, __m128, cmpless)
__BINARY(_mm_cmpunord_ps, __m128, cmpunordps)
__BINARY(_mm_cmpunord_ss, __m128, cmpunordss)
__BINARY(_mm_cmpneq_ps, __m128, cmpneqps)
__BINARY(_mm_cmpneq_ss, __m128, cmpneqss)
__BINARY(_mm_cmpnlt_ps, __m128, cmpnltps)
__BINARY(_mm_cmpnlt_ss, __m128, cmpnltss)
__BINARY(_mm_cmpnle_ps, __m128, cmpnleps)
__BINARY(_mm_cmpnle_ss, __m128, cmpnless)
__BINARY(_mm_cmpord_ps, __m128, cmpordps)
__BINARY(_mm_cmpord_ss, __m128, cmpordss)
__REVERSED(_mm_cmpgt_ps, __m128, _mm_cmplt_ps)
__REVERSED(_mm_cmpge_ps, __m128, _mm_cmple_ps)
__REVERSED(_mm_cmpngt_ps, __m128, _mm_cmpnlt_ps)
__REVERSED(_mm_cmpnge_ps, __m128, _mm_cmpnle_ps)
__REVERSED_LOW(_mm_cmpgt_ss, __m128, _mm_cmplt_ss, _mm_move_ss)
__REVERSED_LOW(_mm_cmpge_ss, __m128, _mm_cmple_ss, _mm_move_ss)
__REVERSED_LOW(_mm_cmpngt_ss, __m128, _mm_cmpnlt_ss, _mm_move_ss)
__REVERSED_LOW(_mm_cmpnge_ss, __m128, _mm_cmpnle_ss, _mm_move_ss)
__COMPARE_LOW(_mm_comieq_ss, __m128, ==)
__COMPARE_LOW(_mm_ucomieq_ss, __m128, ==)
__COMPARE_LOW(_mm_comilt_ss, __m128, <)
__COMPARE_LOW(_mm_ucomilt_ss, __m128, <)
__COMPARE_LOW(_mm_comile_ss, __m128, <=)
__COMPARE_LOW(_mm_ucomile_ss, __m128, <=)
__COMPARE_LOW(_mm_comigt_ss, __m128, >)
__COMPARE_LOW(_mm_ucomigt_ss, __m128, >)
__COMPARE_LOW(_mm_comige_ss, __m128, >=)
__COMPARE_LOW(_mm_ucomige_ss, __m128, >=)
__COMPARE_LOW(_mm_comineq_ss, __m128, !=)
__COMPARE_LOW(_mm_ucomineq_ss, __m128, !=)

/* Converting */
__INTRINSIC float _mm_cvtss_f32(__m128 __a) { return __a[0]; }
__TO_INTEGER(_mm_cvtss_si32, int, __m128, cvtss2si)
__TO_INTEGER(_mm_cvtss_si64, long long, __m128, cvtss2si)
__TO_INTEGER(_mm_cvttss_si32, int, __m128, cvttss2si)
__TO_INTEGER(_mm_cvttss_si64, long long, __m128, cvttss2si)
__FROM_INTEGER(_mm_cvtsi32_ss, __m128, int, cvtsi2ss)
__FROM_INTEGER(_mm_cvtsi64_ss, __m128, long long, cvtsi2ss)
#define _mm_cvtss_si64x _mm_cvtss_si64
#define _mm_cvttss_si64x _mm_cvttss_si64
#define _mm_cvtsi64x_ss _mm_cvtsi64_ss
#define _mm_cvt_ss2si _mm_cvtss_si32
#define _mm_cvtt_ss2si _mm_cvttss_si32
#define _mm_cvt_si2ss _mm_cvtsi32_ss

/* Memory */
__INTRINSIC __m128 _mm_load_ps(const float *__p) { return *(const __m128 *)__p; }
__INTRINSIC __m128 _mm_loadu_ps(const float *__p) { return *(const __m128_u *)__p; }
__INTRINSIC __m128 _mm_load_ss(const float *__p) { return _mm_set_ss(*(const __any_float *)__p); }
__INTRINSIC __m128 _mm_load1_ps(const float *__p) { return _mm_set1_ps(*(const __any_float *)__p); }
__INTRINSIC __m128 _mm_loadr_ps(const float *__p) {
  __m128 __a = _mm_load_ps(__p);
  return _mm_shuffle_ps(__a, __a, _MM_SHUFFLE(0, 1, 2, 3));
}
__INTRINSIC __m128 _mm_loadl_pi(__m128 __a, const __m64 *__p) {
  __v2di __halves = (__v2di)__a;
  __halves[0] = *(const __any_long *)__p;
  return (__m128)__halves;
}
__INTRINSIC __m128 _mm_loadh_pi(__m128 __a, const __m64 *__p) {
  __v2di __halves = (__v2di)__a;
  __halves[1] = *(const __any_long *)__p;
  return (__m128)__halves;
}
__INTRINSIC void _mm_store_ps(float *__p, __m128 __a) { *(__m128 *)__p = __a; }
__INTRINSIC void _mm_storeu_ps(float *__p, __m128 __a) { *(__m128_u *)__p = __a; }
__INTRINSIC void _mm_store_ss(float *__p, __m128 __a) { *(__any_float *)__p = __a[0]; }
__INTRINSIC void _mm_store1_ps(float *__p, __m128 __a) {
  _mm_storeu_ps(__p, _mm_shuffle_ps(__a, __a, 0));
}
__INTRINSIC void _mm_storer_ps(float *__p, __m128 __a) {
  _mm_store_ps(__p, _mm_shuffle_ps(__a, __a, _MM_SHUFFLE(0, 1, 2, 3)));
}
__INTRINSIC void _mm_storel_pi(__m64 *__p, __m128 __a) { *(__any_long *)__p = ((__v2di)__a)[0]; }
__INTRINSIC void _mm_storeh_pi(__m64 *__p, __m128 __a) { *(__any_long *)__p = ((__v2di)__a)[1]; }
__STREAM(_mm_stream_ps, float, __m128, "x", movntps)
__BARRIER(_mm_sfence, sfence)
__BARRIER(_mm_pause, pause)
#define _mm_load_ps1 _mm_load1_ps
#define _mm_store_ps1 _mm_store1_ps

enum _mm_hint {
  _MM_HINT_NTA,
  _MM_HINT_T2,
  _MM_HINT_T1,
  _MM_HINT_T0,
  _MM_HINT_ET1 = 6,
  _MM_HINT_ET0
};
#define _mm_prefetch(p, hint) __builtin_prefetch(p, ((hint) >> 2) & 1, (hint) & 3)

#define _MM_TRANSPOSE4_PS(row0, row1, row2, row3)                                          \
  do {                                                                                     \
    __m128 __low01 = _mm_unpacklo_ps(row0, row1), __low23 = _mm_unpacklo_ps(row2, row3);   \
    __m128 __high01 = _mm_unpackhi_ps(row0, row1), __high23 = _mm_unpackhi_ps(row2, row3); \
    (row0) = _mm_movelh_ps(__low01, __low23);                                              \
    (row1) = _mm_movehl_ps(__low23, __low01);                                              \
    (row2) = _mm_movelh_ps(__high01, __high23);                                            \
    (row3) = _mm_movehl_ps(__high23, __high01);                                            \
  } while (0)

/* The control and status register */
__INTRINSIC unsigned _mm_getcsr(void) {
  unsigned __bits;
  __asm__ __volatile__("stmxcsr %0" : "=m"(__bits));
  return __bits;
}
__INTRINSIC void _mm_setcsr(unsigned __bits) {
  __asm__ __volatile__("ldmxcsr %0" : : "m"(__bits) : "memory");
}

#define _MM_EXCEPT_INVALID 0x0001
#define _MM_EXCEPT_DENORM 0x0002
#define _MM_EXCEPT_DIV_ZERO 0x0004
#define _MM_EXCEPT_OVERFLOW 0x0008
#define _MM_EXCEPT_UNDERFLOW 0x0010
#define _MM_EXCEPT_INEXACT 0x0020
#define _MM_EXCEPT_MASK 0x003f
#define _MM_MASK_INVALID 0x0080
#define _MM_MASK_DENORM 0x0100
#define _MM_MASK_DIV_ZERO 0x0200
#define _MM_MASK_OVERFLOW 0x0400
#define _MM_MASK_UNDERFLOW 0x0800
#define _MM_MASK_INEXACT 0x1000
#define _MM_MASK_MASK 0x1f80
#define _MM_ROUND_NEAREST 0x0000
#define _MM_ROUND_DOWN 0x2000
#define _MM_ROUND_UP 0x4000
#define _MM_ROUND_TOWARD_ZERO 0x6000
#define _MM_ROUND_MASK 0x6000
#define _MM_FLUSH_ZERO_OFF 0x0000
#define _MM_FLUSH_ZERO_ON 0x8000
#define _MM_FLUSH_ZERO_MASK 0x8000

#define __SET_CSR_FIELD(mask, bits) _mm_setcsr((_mm_getcsr() & ~(mask)) | (bits))
#define _MM_GET_EXCEPTION_STATE() (_mm_getcsr() & _MM_EXCEPT_MASK)
#define _MM_SET_EXCEPTION_STATE(bits) __SET_CSR_FIELD(_MM_EXCEPT_MASK, bits)
#define _MM_GET_EXCEPTION_MASK() (_mm_getcsr() & _MM_MASK_MASK)
#define _MM_SET_EXCEPTION_MASK(bits) __SET_CSR_FIELD(_MM_MASK_MASK, bits)
#define _MM_GET_ROUNDING_MODE() (_mm_getcsr() & _MM_ROUND_MASK)
#define _MM_SET_ROUNDING_MODE(bits) __SET_CSR_FIELD(_MM_ROUND_MASK, bits)
#define _MM_GET_FLUSH_ZERO_MODE() (_mm_getcsr() & _MM_FLUSH_ZERO_MASK)
#define _MM_SET_FLUSH_ZERO_MODE(bits) __SET_CSR_FIELD(_MM_FLUSH_ZERO_MASK, bits)

/* Programs count on getting SSE2 with SSE, as they do from other compilers. */
#include <emmintrin.h>

#endif
