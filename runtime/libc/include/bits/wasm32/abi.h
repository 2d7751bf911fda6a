/* The parts of the library's interface that are particular to WebAssembly. */
#ifndef _BITS_WASM32_ABI_H
#define _BITS_WASM32_ABI_H

#include <bits/generic/abi.h>

/* The frame and the site of the setjmp, which compiled code keeps, and the value to return. */
typedef long __jmp_buf[4];

#endif
