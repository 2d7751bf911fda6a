/* Macros for the assembly files. Each function gets a section of its own, like compiled ones. */
#pragma once

/* clang-format off */
#define ENTRY(name) .globl name; .type name, @function; name:
#define FUNCTION(name) .section .text.name, "ax", @progbits; .p2align FUNCTION_ALIGNMENT; ENTRY(name)
#define HIDDEN_FUNCTION(name) .hidden name; FUNCTION(name)
#define END(name) .size name, . - name

#ifndef FUNCTION_ALIGNMENT
#define FUNCTION_ALIGNMENT 2
#endif

.section .note.GNU-stack, "", @progbits
