// The stack unwinder that a static glibc expects from the compiler. `pthread_exit` and cancellation
// use it to run each frame's clean-ups, such as unlocking a stream, and `backtrace` to list frames.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define INTERNAL __attribute__((visibility("hidden")))

// DWARF's numbers for the registers.
enum {
#if defined __riscv
  EXCEPTION_REGISTER = 10,
  STACK_POINTER = 2,
  PROGRAM_COUNTER = 1,
  REGISTER_COUNT = 64,
#elif defined __aarch64__
  EXCEPTION_REGISTER = 0,
  STACK_POINTER = 31,
  PROGRAM_COUNTER = 30,
  REGISTER_COUNT = 96,
#else
  EXCEPTION_REGISTER = 0,
  STACK_POINTER = 7,
  PROGRAM_COUNTER = 16,
  REGISTER_COUNT = 17,
#endif
  SELECTOR_REGISTER = EXCEPTION_REGISTER + 1,
};

// One frame of the stack.
struct _Unwind_Context {
  uintptr_t registers[REGISTER_COUNT];
  // A signal stopped it, so the program counter is at an instruction rather than after a call.
  bool was_interrupted;

  // The rest is filled in by `__unwind_describe`.
  uintptr_t function;
  uintptr_t personality;
  const uint8_t *landing_pads;
  // Bytes of outgoing arguments on the stack, which a landing pad does not expect.
  uintptr_t arguments_size;
};

// An address within the instruction that the frame is at.
static inline uintptr_t current_instruction(const struct _Unwind_Context *frame) {
  return frame->registers[PROGRAM_COUNTER] - !frame->was_interrupted;
}

// Fills in `frame`, and the registers of its caller. Returns false at the end of the stack.
INTERNAL bool __unwind_describe(struct _Unwind_Context *frame, struct _Unwind_Context *caller);

// Stores the registers as they will be once this call returns.
INTERNAL void __unwind_save(uintptr_t *registers);
INTERNAL _Noreturn void __unwind_restore(const uintptr_t *registers);
INTERNAL _Noreturn void __unwind_fail(const char *reason);

// The numbers that unwind tables are made of. Each of these advances the cursor.
enum { ENCODING_OMITTED = 0xff };

INTERNAL uintptr_t __unwind_read_unsigned(const uint8_t **cursor);
INTERNAL intptr_t __unwind_read_signed(const uint8_t **cursor);
INTERNAL uintptr_t __unwind_read_fixed(const uint8_t **cursor, int size);
INTERNAL uintptr_t __unwind_read_encoded(const uint8_t **cursor, int encoding);
