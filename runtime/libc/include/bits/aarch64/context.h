/* The registers that the kernel hands to a signal handler on AArch64. */
#ifndef _BITS_AARCH64_CONTEXT_H
#define _BITS_AARCH64_CONTEXT_H

typedef unsigned long long greg_t;

typedef struct {
  greg_t fault_address, regs[31], sp, pc, pstate;
  unsigned char __reserved[4096] __attribute__((__aligned__(16)));
} mcontext_t;

#include <bits/generic/context.h>

#endif
