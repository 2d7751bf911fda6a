/* The parts of the library's interface that are particular to RISC-V. */
#ifndef _BITS_RISCV64_ABI_H
#define _BITS_RISCV64_ABI_H

#include <bits/generic/abi.h>

/* s0 to s11, the return address, the stack pointer, and fs0 to fs11. */
typedef long __jmp_buf[26];

#endif
