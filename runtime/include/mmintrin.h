/* MMX: only the type, and the ways into it and out of it. */
#ifndef _MMINTRIN_H_INCLUDED
#define _MMINTRIN_H_INCLUDED

#include <__quern_intrin.h>

__INTRINSIC void _mm_empty(void) { __asm__ __volatile__("emms"); }
__INTRINSIC __m64 _mm_set_pi32(int __e1, int __e0) { return __extension__(__m64){__e0, __e1}; }
__INTRINSIC __m64 _mm_setzero_si64(void) { return _mm_set_pi32(0, 0); }
__INTRINSIC __m64 _mm_cvtsi32_si64(int __a) { return _mm_set_pi32(0, __a); }
__INTRINSIC int _mm_cvtsi64_si32(__m64 __a) { return __a[0]; }
__INTRINSIC __m64 _mm_cvtsi64_m64(long long __a) { return (__m64)__a; }
__INTRINSIC long long _mm_cvtm64_si64(__m64 __a) { return (long long)__a; }

#endif
