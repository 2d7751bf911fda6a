/* Macros for the assembly files. Each function gets a section of its own, like compiled ones. */
#pragma once

/* clang-format off */
#define ENTRY(name) .globl name; .type name, @function; name:
#define FUNCTION(name) .section .text.name, "ax", @progbits; .p2align 5; ENTRY(name)
#define HIDDEN_FUNCTION(name) .hidden name; FUNCTION(name)
#define END(name) .size name, . - name

#define JUMP_UNLESS_AVX2(label) cmpb $0, __cpu_has_avx2(%rip); je label

/* Fills an SSE register with the low byte of a 32-bit register. */
#define BROADCAST(source, vector) \
  movd source, vector; punpcklbw vector, vector; punpcklwd vector, vector; pshufd $0, vector, vector

.section .note.GNU-stack, "", @progbits
