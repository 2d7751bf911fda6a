/* Moves the registers that a call preserves, apart from the stack pointer, with `stp` or `ldp`. */
#pragma once

/* clang-format off */
#define MOVE_INTEGERS(move, base, at) \
  move x19, x20, [base, at]; move x21, x22, [base, at + 16]; move x23, x24, [base, at + 32]; \
  move x25, x26, [base, at + 48]; move x27, x28, [base, at + 64]; move x29, x30, [base, at + 80]

#define MOVE_FLOATS(move, base, at) \
  move d8, d9, [base, at]; move d10, d11, [base, at + 16]; \
  move d12, d13, [base, at + 32]; move d14, d15, [base, at + 48]
