/* The registers that the kernel hands to a signal handler on RISC-V. */
#ifndef _BITS_RISCV64_CONTEXT_H
#define _BITS_RISCV64_CONTEXT_H

typedef unsigned long greg_t;

#ifdef __USE_MISC
#define REG_PC 0
#define REG_RA 1
#define REG_SP 2
#define REG_TP 4
#define REG_S0 8
#define REG_S1 9
#define REG_A0 10
#define REG_S2 18
#endif

typedef struct {
  greg_t __gregs[32];
  unsigned long long __fpregs[66] __attribute__((__aligned__(16)));
} mcontext_t;

#include <bits/generic/context.h>

#endif
