/* The types of <arm_neon.h>, and tables of them that expand a macro once for each. */
#ifndef __QUERN_NEON_H
#define __QUERN_NEON_H

#include <stdint.h>

typedef float float32_t;
typedef double float64_t;

#define __NEON_TYPE(stem, lane, bytes)                           \
  typedef lane stem##_t __attribute__((__vector_size__(bytes))); \
  typedef struct stem##x2_t {                                    \
    stem##_t val[2];                                             \
  } stem##x2_t;                                                  \
  typedef struct stem##x3_t {                                    \
    stem##_t val[3];                                             \
  } stem##x3_t;                                                  \
  typedef struct stem##x4_t {                                    \
    stem##_t val[4];                                             \
  } stem##x4_t;
__NEON_TYPE(int8x8, int8_t, 8)
__NEON_TYPE(int8x16, int8_t, 16)
__NEON_TYPE(int16x4, int16_t, 8)
__NEON_TYPE(int16x8, int16_t, 16)
__NEON_TYPE(int32x2, int32_t, 8)
__NEON_TYPE(int32x4, int32_t, 16)
__NEON_TYPE(int64x1, int64_t, 8)
__NEON_TYPE(int64x2, int64_t, 16)
__NEON_TYPE(uint8x8, uint8_t, 8)
__NEON_TYPE(uint8x16, uint8_t, 16)
__NEON_TYPE(uint16x4, uint16_t, 8)
__NEON_TYPE(uint16x8, uint16_t, 16)
__NEON_TYPE(uint32x2, uint32_t, 8)
__NEON_TYPE(uint32x4, uint32_t, 16)
__NEON_TYPE(uint64x1, uint64_t, 8)
__NEON_TYPE(uint64x2, uint64_t, 16)
__NEON_TYPE(float32x2, float32_t, 8)
__NEON_TYPE(float32x4, float32_t, 16)
__NEON_TYPE(float64x1, float64_t, 8)
__NEON_TYPE(float64x2, float64_t, 16)

/* A row has the `q` of a full vector, the suffix, the type less its `_t`, its lane, the unsigned
   and the signed type of its shape, its arrangement and that of its bytes, and the letters for its
   kind of instruction and for a register of one lane. */
#define __NEON_S8(X, name, insn)                                                  \
  X(, _s8, int8x8, int8_t, uint8x8_t, int8x8_t, "8b", "8b", "s", "b", name, insn) \
  X(q, _s8, int8x16, int8_t, uint8x16_t, int8x16_t, "16b", "16b", "s", "b", name, insn)
#define __NEON_S16(X, name, insn)                                                      \
  X(, _s16, int16x4, int16_t, uint16x4_t, int16x4_t, "4h", "8b", "s", "h", name, insn) \
  X(q, _s16, int16x8, int16_t, uint16x8_t, int16x8_t, "8h", "16b", "s", "h", name, insn)
#define __NEON_S32(X, name, insn)                                                      \
  X(, _s32, int32x2, int32_t, uint32x2_t, int32x2_t, "2s", "8b", "s", "s", name, insn) \
  X(q, _s32, int32x4, int32_t, uint32x4_t, int32x4_t, "4s", "16b", "s", "s", name, insn)
#define __NEON_S64(X, name, insn) \
  X(q, _s64, int64x2, int64_t, uint64x2_t, int64x2_t, "2d", "16b", "s", "d", name, insn)
#define __NEON_U8(X, name, insn)                                                    \
  X(, _u8, uint8x8, uint8_t, uint8x8_t, int8x8_t, "8b", "8b", "u", "b", name, insn) \
  X(q, _u8, uint8x16, uint8_t, uint8x16_t, int8x16_t, "16b", "16b", "u", "b", name, insn)
#define __NEON_U16(X, name, insn)                                                        \
  X(, _u16, uint16x4, uint16_t, uint16x4_t, int16x4_t, "4h", "8b", "u", "h", name, insn) \
  X(q, _u16, uint16x8, uint16_t, uint16x8_t, int16x8_t, "8h", "16b", "u", "h", name, insn)
#define __NEON_U32(X, name, insn)                                                        \
  X(, _u32, uint32x2, uint32_t, uint32x2_t, int32x2_t, "2s", "8b", "u", "s", name, insn) \
  X(q, _u32, uint32x4, uint32_t, uint32x4_t, int32x4_t, "4s", "16b", "u", "s", name, insn)
#define __NEON_U64(X, name, insn) \
  X(q, _u64, uint64x2, uint64_t, uint64x2_t, int64x2_t, "2d", "16b", "u", "d", name, insn)
#define __NEON_FLOATS(X, name, insn)                                                         \
  X(, _f32, float32x2, float32_t, uint32x2_t, int32x2_t, "2s", "8b", "f", "s", name, insn)   \
  X(q, _f32, float32x4, float32_t, uint32x4_t, int32x4_t, "4s", "16b", "f", "s", name, insn) \
  X(q, _f64, float64x2, float64_t, uint64x2_t, int64x2_t, "2d", "16b", "f", "d", name, insn)
#define __NEON_ONE_INTEGER(X, name, insn)                                              \
  X(, _s64, int64x1, int64_t, uint64x1_t, int64x1_t, "1d", "8b", "s", "d", name, insn) \
  X(, _u64, uint64x1, uint64_t, uint64x1_t, int64x1_t, "1d", "8b", "u", "d", name, insn)
#define __NEON_ONE_FLOAT(X, name, insn) \
  X(, _f64, float64x1, float64_t, uint64x1_t, int64x1_t, "1d", "8b", "f", "d", name, insn)

#define __NEON_BYTES(...) \
  __NEON_S8(__VA_ARGS__)  \
  __NEON_U8(__VA_ARGS__)
#define __NEON_HALVES(...) \
  __NEON_S16(__VA_ARGS__)  \
  __NEON_U16(__VA_ARGS__)
#define __NEON_WORDS(...) \
  __NEON_S32(__VA_ARGS__) \
  __NEON_U32(__VA_ARGS__)
#define __NEON_NARROW(...)   \
  __NEON_BYTES(__VA_ARGS__)  \
  __NEON_HALVES(__VA_ARGS__) \
  __NEON_WORDS(__VA_ARGS__)
#define __NEON_SIGNED(...) \
  __NEON_S8(__VA_ARGS__)   \
  __NEON_S16(__VA_ARGS__)  \
  __NEON_S32(__VA_ARGS__)  \
  __NEON_S64(__VA_ARGS__)
#define __NEON_UNSIGNED(...) \
  __NEON_U8(__VA_ARGS__)     \
  __NEON_U16(__VA_ARGS__)    \
  __NEON_U32(__VA_ARGS__)    \
  __NEON_U64(__VA_ARGS__)
#define __NEON_INTEGERS(...) \
  __NEON_SIGNED(__VA_ARGS__) \
  __NEON_UNSIGNED(__VA_ARGS__)
#define __NEON_MANY_LANES(...) \
  __NEON_INTEGERS(__VA_ARGS__) \
  __NEON_FLOATS(__VA_ARGS__)
#define __NEON_EVERY_INTEGER(...) \
  __NEON_INTEGERS(__VA_ARGS__)    \
  __NEON_ONE_INTEGER(__VA_ARGS__)
#define __NEON_EVERY(...)         \
  __NEON_MANY_LANES(__VA_ARGS__)  \
  __NEON_ONE_INTEGER(__VA_ARGS__) \
  __NEON_ONE_FLOAT(__VA_ARGS__)

/* The suffix, the half vector and the full one. */
#define __NEON_HALF_AND_FULL(X)     \
  X(_s8, int8x8_t, int8x16_t)       \
  X(_s16, int16x4_t, int16x8_t)     \
  X(_s32, int32x2_t, int32x4_t)     \
  X(_s64, int64x1_t, int64x2_t)     \
  X(_u8, uint8x8_t, uint8x16_t)     \
  X(_u16, uint16x4_t, uint16x8_t)   \
  X(_u32, uint32x2_t, uint32x4_t)   \
  X(_u64, uint64x1_t, uint64x2_t)   \
  X(_f32, float32x2_t, float32x4_t) \
  X(_f64, float64x1_t, float64x2_t)

/* The narrow suffix, lane, half vector and full vector, and their two arrangements; the wide
   suffix, lane, half vector and full vector, and theirs; and the letter for the instructions. */
#define __NEON_NARROW_AND_WIDE(X)                                                               \
  X(_s8, int8_t, int8x8_t, int8x16_t, "8b", "16b", _s16, int16_t, int16x4_t, int16x8_t, "4h",   \
    "8h", "s")                                                                                  \
  X(_s16, int16_t, int16x4_t, int16x8_t, "4h", "8h", _s32, int32_t, int32x2_t, int32x4_t, "2s", \
    "4s", "s")                                                                                  \
  X(_s32, int32_t, int32x2_t, int32x4_t, "2s", "4s", _s64, int64_t, int64x1_t, int64x2_t, "1d", \
    "2d", "s")                                                                                  \
  X(_u8, uint8_t, uint8x8_t, uint8x16_t, "8b", "16b", _u16, uint16_t, uint16x4_t, uint16x8_t,   \
    "4h", "8h", "u")                                                                            \
  X(_u16, uint16_t, uint16x4_t, uint16x8_t, "4h", "8h", _u32, uint32_t, uint32x2_t, uint32x4_t, \
    "2s", "4s", "u")                                                                            \
  X(_u32, uint32_t, uint32x2_t, uint32x4_t, "2s", "4s", _u64, uint64_t, uint64x1_t, uint64x2_t, \
    "1d", "2d", "u")

/* Every type again, since a table cannot expand within itself. */
#define __NEON_SOURCES(X, ...)                   \
  X(_s8, int8x8_t, int8x16_t, __VA_ARGS__)       \
  X(_s16, int16x4_t, int16x8_t, __VA_ARGS__)     \
  X(_s32, int32x2_t, int32x4_t, __VA_ARGS__)     \
  X(_s64, int64x1_t, int64x2_t, __VA_ARGS__)     \
  X(_u8, uint8x8_t, uint8x16_t, __VA_ARGS__)     \
  X(_u16, uint16x4_t, uint16x8_t, __VA_ARGS__)   \
  X(_u32, uint32x2_t, uint32x4_t, __VA_ARGS__)   \
  X(_u64, uint64x1_t, uint64x2_t, __VA_ARGS__)   \
  X(_f32, float32x2_t, float32x4_t, __VA_ARGS__) \
  X(_f64, float64x1_t, float64x2_t, __VA_ARGS__)

#endif
