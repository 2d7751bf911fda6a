/* The floating-point environment of x86-64. The values are bits of x87's status and control words.
 */
#ifndef _BITS_X86_64_FENV_H
#define _BITS_X86_64_FENV_H

#define FE_INVALID 0x01
#define FE_DIVBYZERO 0x04
#define FE_OVERFLOW 0x08
#define FE_UNDERFLOW 0x10
#define FE_INEXACT 0x20

#define FE_TONEAREST 0
#define FE_DOWNWARD 0x400
#define FE_UPWARD 0x800
#define FE_TOWARDZERO 0xc00

typedef struct {
  unsigned __mxcsr;
  unsigned short __x87_control;
} fenv_t;

#endif
