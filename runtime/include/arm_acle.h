/* Arm's scalar intrinsics: CRC-32, and the rearranging of bits. */
#ifndef _ARM_ACLE_H
#define _ARM_ACLE_H

#ifndef __aarch64__
#error "<arm_acle.h> is only for aarch64-linux"
#endif

#include <stdint.h>

#define __ACLE static __inline__ __attribute__((__always_inline__, __unused__))

#define __ACLE_CRC(name, type, instruction, width)                                \
  __ACLE uint32_t name(uint32_t __crc, type __value) {                            \
    __asm__(#instruction " %w0, %w0, %" #width "1" : "+r"(__crc) : "r"(__value)); \
    return __crc;                                                                 \
  }

__ACLE_CRC(__crc32b, uint8_t, crc32b, w)
__ACLE_CRC(__crc32h, uint16_t, crc32h, w)
__ACLE_CRC(__crc32w, uint32_t, crc32w, w)
__ACLE_CRC(__crc32d, uint64_t, crc32x, x)
__ACLE_CRC(__crc32cb, uint8_t, crc32cb, w)
__ACLE_CRC(__crc32ch, uint16_t, crc32ch, w)
__ACLE_CRC(__crc32cw, uint32_t, crc32cw, w)
__ACLE_CRC(__crc32cd, uint64_t, crc32cx, x)

#define __ACLE_BITS(suffix, type, bits, width)                               \
  __ACLE type __rbit##suffix(type __a) {                                     \
    __asm__("rbit %" #width "0, %" #width "0" : "+r"(__a));                  \
    return __a;                                                              \
  }                                                                          \
  __ACLE type __rev##suffix(type __a) { return __builtin_bswap##bits(__a); } \
  __ACLE type __ror##suffix(type __a, uint32_t __count) {                    \
    return __a >> (__count & (bits - 1)) | __a << (-__count & (bits - 1));   \
  }                                                                          \
  __ACLE unsigned __clz##suffix(type __a) {                                  \
    return __a ? __builtin_clzll(__a) - (64 - bits) : bits;                  \
  }

__ACLE_BITS(, uint32_t, 32, w)
__ACLE_BITS(l, unsigned long, 64, x)
__ACLE_BITS(ll, uint64_t, 64, x)

#endif
