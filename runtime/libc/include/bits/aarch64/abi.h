/* The parts of the library's interface that are particular to AArch64. */
#ifndef _BITS_AARCH64_ABI_H
#define _BITS_AARCH64_ABI_H

#include <bits/generic/abi.h>

/* x19 to x30, the stack pointer, and d8 to d15. */
typedef long __jmp_buf[21];

#endif
