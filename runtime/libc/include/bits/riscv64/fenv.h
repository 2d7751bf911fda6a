/* The floating-point environment of RISC-V. The values are those of fcsr's two fields. */
#ifndef _BITS_RISCV64_FENV_H
#define _BITS_RISCV64_FENV_H

#define FE_INEXACT 0x01
#define FE_UNDERFLOW 0x02
#define FE_OVERFLOW 0x04
#define FE_DIVBYZERO 0x08
#define FE_INVALID 0x10

#define FE_TONEAREST 0
#define FE_TOWARDZERO 1
#define FE_DOWNWARD 2
#define FE_UPWARD 3

typedef unsigned fenv_t;

#endif
