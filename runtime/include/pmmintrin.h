/* SSE3: horizontal arithmetic. */
#ifndef _PMMINTRIN_H_INCLUDED
#define _PMMINTRIN_H_INCLUDED

#include <emmintrin.h>

__BINARY(_mm_addsub_ps, __m128, addsubps)
__BINARY(_mm_hadd_ps, __m128, haddps)
__BINARY(_mm_hsub_ps, __m128, hsubps)
__BINARY(_mm_addsub_pd, __m128d, addsubpd)
__BINARY(_mm_hadd_pd, __m128d, haddpd)
__BINARY(_mm_hsub_pd, __m128d, hsubpd)
__UNARY(_mm_movehdup_ps, __m128, __m128, movshdup)
__UNARY(_mm_moveldup_ps, __m128, __m128, movsldup)
__UNARY(_mm_movedup_pd, __m128d, __m128d, movddup)
#define _mm_loaddup_pd _mm_load1_pd
#define _mm_lddqu_si128 _mm_loadu_si128

#define _mm_monitor(p, extensions, hints) \
  __extension__({ __asm__ __volatile__("monitor" : : "a"(p), "c"(extensions), "d"(hints)); })
#define _mm_mwait(extensions, hints) \
  __extension__({ __asm__ __volatile__("mwait" : : "c"(extensions), "a"(hints) : "memory"); })

#define _MM_DENORMALS_ZERO_OFF 0x0000
#define _MM_DENORMALS_ZERO_ON 0x0040
#define _MM_DENORMALS_ZERO_MASK 0x0040
#define _MM_GET_DENORMALS_ZERO_MODE() (_mm_getcsr() & _MM_DENORMALS_ZERO_MASK)
#define _MM_SET_DENORMALS_ZERO_MODE(bits) __SET_CSR_FIELD(_MM_DENORMALS_ZERO_MASK, bits)

#endif
