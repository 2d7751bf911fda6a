/* Moves the registers s2 to s11, or fs0 to fs11, with a load or store instruction. */
#pragma once

/* clang-format off */
#define MOVE_UPPER_INTEGERS(move, base, at) \
  move s2, at + 0(base); move s3, at + 8(base); move s4, at + 16(base); \
  move s5, at + 24(base); move s6, at + 32(base); move s7, at + 40(base); \
  move s8, at + 48(base); move s9, at + 56(base); move s10, at + 64(base); \
  move s11, at + 72(base)

#define MOVE_FLOATS(move, base, at) \
  move fs0, at + 0(base); move fs1, at + 8(base); move fs2, at + 16(base); \
  move fs3, at + 24(base); move fs4, at + 32(base); move fs5, at + 40(base); \
  move fs6, at + 48(base); move fs7, at + 56(base); move fs8, at + 64(base); \
  move fs9, at + 72(base); move fs10, at + 80(base); move fs11, at + 88(base)
