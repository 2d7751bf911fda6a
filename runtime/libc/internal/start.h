/* The steps from the kernel's entry to main, which a dynamic linker shares with static programs. */
#pragma once

#include "internal/libc.h"
#include <errno.h>

typedef int main_function(int count, char **arguments, char **environment);
typedef void constructor(int count, char **arguments, char **environment);

/* The stack canary. On x86-64, code reads a copy in the thread's record. */
extern uintptr_t __stack_chk_guard;

static inline void name_program(char *path) {
  program_invocation_name = program_invocation_short_name = path = path ? path : "";
  while (*path) {
    if (*path++ == '/') program_invocation_short_name = path;
  }
}

/* Reads the environment and the auxiliary vector from the stack that the kernel built. Needs no
 * thread record, but relocations must be done. */
HIDDEN void __process_initialize(uintptr_t *stack);

/* The dynamic linker's steps, present only in programs that use it: before the first thread is set
 * up, after that, and before the program's own constructors. */
HIDDEN void __dynamic_load(uintptr_t base, uintptr_t *stack);
HIDDEN void __dynamic_relocate(void);
HIDDEN void __dynamic_construct(void);

/* Called by _start. */
_Noreturn void __libc_start_main(main_function *main, uintptr_t *stack);
