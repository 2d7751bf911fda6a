/* Selects the public definitions that differ between processors. */
#ifndef _BITS_CPU_H
#define _BITS_CPU_H

#include <bits/types.h>

#if defined __x86_64__
#include <bits/x86_64/abi.h>
#elif defined __aarch64__
#include <bits/aarch64/abi.h>
#elif defined __riscv
#include <bits/riscv64/abi.h>
#elif defined __wasm32__
#include <bits/wasm32/abi.h>
#else
#error "the bundled C library does not support this processor"
#endif

#endif
