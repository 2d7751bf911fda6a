/* The floating-point environment of AArch64. The values are bits of FPSR and FPCR. */
#ifndef _BITS_AARCH64_FENV_H
#define _BITS_AARCH64_FENV_H

#define FE_INVALID 0x01
#define FE_DIVBYZERO 0x02
#define FE_OVERFLOW 0x04
#define FE_UNDERFLOW 0x08
#define FE_INEXACT 0x10

#define FE_TONEAREST 0
#define FE_UPWARD 0x400000
#define FE_DOWNWARD 0x800000
#define FE_TOWARDZERO 0xc00000

typedef struct {
  unsigned __fpcr, __fpsr;
} fenv_t;

#endif
