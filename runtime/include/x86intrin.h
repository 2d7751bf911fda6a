/* All of <immintrin.h>, and the older names for scanning, swapping and rotating bits. */
#ifndef _X86INTRIN_H_INCLUDED
#define _X86INTRIN_H_INCLUDED

#include <immintrin.h>

#define __ROTATE(left, right, type, bits)                                          \
  __INTRINSIC type left(type __a, int __count) {                                   \
    return (type)(__a << (__count & (bits - 1)) | __a >> (-__count & (bits - 1))); \
  }                                                                                \
  __INTRINSIC type right(type __a, int __count) { return left(__a, -(__count & (bits - 1))); }

__ROTATE(__rolb, __rorb, unsigned char, 8)
__ROTATE(__rolw, __rorw, unsigned short, 16)
__ROTATE(__rold, __rord, unsigned, 32)
__ROTATE(__rolq, __rorq, unsigned long long, 64)

#define _rotl __rold
#define _rotr __rord
#define _lrotl __rolq
#define _lrotr __rorq
#define _rotwl __rolw
#define _rotwr __rorw
#define _popcnt32 __builtin_popcount
#define _popcnt64 __builtin_popcountll
#define _bit_scan_forward __builtin_ctz
#define _bit_scan_reverse(a) (31 - __builtin_clz(a))
#define _bswap(a) ((int)__builtin_bswap32(a))
#define _bswap64(a) ((long long)__builtin_bswap64(a))
#define __bswapd _bswap
#define __bswapq _bswap64
#define __bsfd _bit_scan_forward
#define __bsrd _bit_scan_reverse
#define __bsfq __builtin_ctzll
#define __bsrq(a) (63 - __builtin_clzll(a))
#define __popcntd _popcnt32
#define __popcntq(a) ((long long)_popcnt64(a))
#define __crc32b _mm_crc32_u8
#define __crc32w _mm_crc32_u16
#define __crc32d _mm_crc32_u32
#define __crc32q _mm_crc32_u64
#define __pause _mm_pause

#endif
