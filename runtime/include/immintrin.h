/* All the intrinsics that there are: those on vectors of up to 256 bits, and on general registers.
 */
#ifndef _IMMINTRIN_H_INCLUDED
#define _IMMINTRIN_H_INCLUDED

#include <avx2intrin.h>
#include <f16cintrin.h>
#include <fmaintrin.h>
#include <wmmintrin.h>

/* VAES and VPCLMULQDQ */
__HALVES_AS(_mm256_aesenc_epi128, _mm_aesenc_si128, __m256i, __m256i)
__HALVES_AS(_mm256_aesenclast_epi128, _mm_aesenclast_si128, __m256i, __m256i)
__HALVES_AS(_mm256_aesdec_epi128, _mm_aesdec_si128, __m256i, __m256i)
__HALVES_AS(_mm256_aesdeclast_epi128, _mm_aesdeclast_si128, __m256i, __m256i)
#define _mm256_clmulepi64_epi128(a, b, imm) \
  __HALVES_IMMEDIATE_2(__m256i, _mm_clmulepi64_si128, a, b, imm, imm)

/* SHA */
__BINARY(_mm_sha1msg1_epu32, __m128i, sha1msg1)
__BINARY(_mm_sha1msg2_epu32, __m128i, sha1msg2)
__BINARY(_mm_sha1nexte_epu32, __m128i, sha1nexte)
__BINARY(_mm_sha256msg1_epu32, __m128i, sha256msg1)
__BINARY(_mm_sha256msg2_epu32, __m128i, sha256msg2)
__WITH_XMM0(_mm_sha256rnds2_epu32, __m128i, sha256rnds2)
#define _mm_sha1rnds4_epu32(a, b, imm) __BINARY_IMMEDIATE(__m128i, sha1rnds4, a, b, imm)

/* BMI, BMI2 and lzcnt */
#define __SCALAR_BINARY(name, type, instruction)                       \
  __INTRINSIC type name(type __a, type __b) {                          \
    __asm__(#instruction " %1, %0, %0" : "+r"(__a) : "r"(__b) : "cc"); \
    return __a;                                                        \
  }

#define __BIT_MANIPULATION(suffix, type)                                            \
  __SCALAR(_tzcnt_##suffix, type, type, tzcnt)                                      \
  __SCALAR(_lzcnt_##suffix, type, type, lzcnt)                                      \
  __SCALAR_BINARY(_bzhi_##suffix, type, bzhi)                                       \
  __SCALAR_BINARY(_pdep_##suffix, type, pdep)                                       \
  __SCALAR_BINARY(_pext_##suffix, type, pext)                                       \
  __SCALAR_BINARY(__bextr_##suffix, type, bextr)                                    \
  __INTRINSIC type _bextr_##suffix(type __a, unsigned __start, unsigned __length) { \
    return __bextr_##suffix(__a, (__start & 0xff) | (__length & 0xff) << 8);        \
  }                                                                                 \
  __INTRINSIC type _andn_##suffix(type __a, type __b) { return ~__a & __b; }        \
  __INTRINSIC type _blsi_##suffix(type __a) { return __a & -__a; }                  \
  __INTRINSIC type _blsr_##suffix(type __a) { return __a & (__a - 1); }             \
  __INTRINSIC type _blsmsk_##suffix(type __a) { return __a ^ (__a - 1); }

__BIT_MANIPULATION(u32, unsigned)
__BIT_MANIPULATION(u64, unsigned long long)
__SCALAR(_tzcnt_u16, unsigned short, unsigned short, tzcnt)
__SCALAR(__lzcnt16, unsigned short, unsigned short, lzcnt)
#define __lzcnt32 _lzcnt_u32
#define __lzcnt64 _lzcnt_u64
#define __tzcnt_u16 _tzcnt_u16
#define __tzcnt_u32 _tzcnt_u32
#define __tzcnt_u64 _tzcnt_u64
#define __andn_u32 _andn_u32
#define __andn_u64 _andn_u64
#define __blsi_u32 _blsi_u32
#define __blsi_u64 _blsi_u64
#define __blsr_u32 _blsr_u32
#define __blsr_u64 _blsr_u64
#define __blsmsk_u32 _blsmsk_u32
#define __blsmsk_u64 _blsmsk_u64

__INTRINSIC unsigned long long _mulx_u64(unsigned long long __a, unsigned long long __b,
                                         unsigned long long *__high) {
  __uint128_t __product = (__uint128_t)__a * __b;
  *__high = (unsigned long long)(__product >> 64);
  return (unsigned long long)__product;
}

/* Arithmetic with a carry */
#define __WITH_CARRY(name, type, overflows)                                              \
  __INTRINSIC unsigned char name(unsigned char __carry, type __a, type __b, type *__p) { \
    int __first = overflows(__a, __b, &__a);                                             \
    return (unsigned char)(__first | overflows(__a, (type)(__carry != 0), __p));         \
  }

__WITH_CARRY(_addcarry_u32, unsigned, __builtin_add_overflow)
__WITH_CARRY(_addcarry_u64, unsigned long long, __builtin_add_overflow)
__WITH_CARRY(_subborrow_u32, unsigned, __builtin_sub_overflow)
__WITH_CARRY(_subborrow_u64, unsigned long long, __builtin_sub_overflow)
#define _addcarryx_u32 _addcarry_u32
#define _addcarryx_u64 _addcarry_u64

/* Asking the CPU */
#define __RANDOM(name, type, instruction)                                                     \
  __INTRINSIC int name(type *__p) {                                                           \
    unsigned char __isValid;                                                                  \
    __asm__ __volatile__(#instruction " %0; setc %1" : "=r"(*__p), "=q"(__isValid) : : "cc"); \
    return __isValid;                                                                         \
  }

__RANDOM(_rdrand16_step, unsigned short, rdrand)
__RANDOM(_rdrand32_step, unsigned, rdrand)
__RANDOM(_rdrand64_step, unsigned long long, rdrand)
__RANDOM(_rdseed16_step, unsigned short, rdseed)
__RANDOM(_rdseed32_step, unsigned, rdseed)
__RANDOM(_rdseed64_step, unsigned long long, rdseed)

__INTRINSIC long long _xgetbv(unsigned __index) {
  unsigned __low, __high;
  __asm__ __volatile__("xgetbv" : "=a"(__low), "=d"(__high) : "c"(__index));
  return (long long)((unsigned long long)__high << 32 | __low);
}
__INTRINSIC unsigned long long __rdtsc(void) {
  unsigned __low, __high;
  __asm__ __volatile__("rdtsc" : "=a"(__low), "=d"(__high));
  return (unsigned long long)__high << 32 | __low;
}
__INTRINSIC unsigned long long __rdtscp(unsigned *__processor) {
  unsigned __low, __high;
  __asm__ __volatile__("rdtscp" : "=a"(__low), "=d"(__high), "=c"(*__processor));
  return (unsigned long long)__high << 32 | __low;
}
#define _rdtsc __rdtsc
#define _rdtscp __rdtscp

/* Saving the CPU's state */
#define __STATE(name, instruction)                                    \
  __INTRINSIC void name(void *__p, unsigned long long __parts) {      \
    __asm__ __volatile__(#instruction " (%0)"                         \
                         :                                            \
                         : "r"(__p), "a"(__parts), "d"(__parts >> 32) \
                         : "memory");                                 \
  }

__STATE(_xsave, xsave)
__STATE(_xsave64, xsave64)
__STATE(_xrstor, xrstor)
__STATE(_xrstor64, xrstor64)
#define _XCR_XFEATURE_ENABLED_MASK 0

#endif
