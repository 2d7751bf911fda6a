// Unpacking and rounding of IEEE 754 numbers, for binary128 arithmetic and conversions.
//
// The rounding mode and the exception flags are the hardware's. Each decision is put to it as a
// small sum of doubles with the same outcome, so this code needs no access to control registers.
#ifndef SOFTFLOAT_H
#define SOFTFLOAT_H

#include "support.h"

typedef struct {
  int fraction_bits;
  int exponent_bits;
} Format;

#define BINARY32 ((Format){23, 8})
#define BINARY64 ((Format){52, 11})
// The x87's format without its explicit leading bit.
#define EXTENDED ((Format){63, 15})
#define BINARY128 ((Format){112, 15})

typedef enum { ZERO, FINITE, INFINITE, NOT_A_NUMBER } Category;

// A finite number is `significand * 2^(exponent - 127)`, with the significand's top bit set. A NaN
// has its fraction there, quiet bit first.
typedef struct {
  uint128 significand;
  int exponent;
  Category category;
  bool is_negative;
} Number;

#define TOP_BIT ((uint128)1 << 127)

// Unpacking a signalling NaN raises the invalid exception, and makes it quiet.
ROUTINE Number __softfloat_unpack(Format format, uint128 bits);
ROUTINE uint128 __softfloat_pack(Format format, Number number);
// Raises the invalid exception, and returns the NaN that the hardware gives with it.
ROUTINE Number __softfloat_invalid(void);

// The number `significand * 2^(exponent - 127)`, for any significand.
static inline Number normalized(bool is_negative, uint128 significand, int exponent) {
  if (significand == 0) return (Number){0, 0, ZERO, is_negative};
  int shift = leading_zeros(significand);
  return (Number){significand << shift, exponent - shift, FINITE, is_negative};
}

typedef union {
  binary128 value;
  uint128 bits;
} Binary128Bits;

static inline Number unpack128(binary128 value) {
  return __softfloat_unpack(BINARY128, (Binary128Bits){.value = value}.bits);
}

static inline binary128 pack128(Number number) {
  return (Binary128Bits){.bits = __softfloat_pack(BINARY128, number)}.value;
}

#endif
