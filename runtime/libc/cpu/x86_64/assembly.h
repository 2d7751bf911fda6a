/* Macros for the assembly files. */
#pragma once

#define FUNCTION_ALIGNMENT 5
#include "cpu/functions.h"

/* clang-format off */
#define JUMP_UNLESS_AVX2(label) cmpb $0, __cpu_has_avx2(%rip); je label

/* Fills an SSE register with the low byte of a 32-bit register. */
#define BROADCAST(source, vector) \
  movd source, vector; punpcklbw vector, vector; punpcklwd vector, vector; pshufd $0, vector, vector
