/* The constructors and destructors that the linker has gathered. */
#pragma once

#include "internal/start.h"
#include <unistd.h>

extern HIDDEN constructor *const __preinit_array_start[], *const __preinit_array_end[];
extern HIDDEN constructor *const __init_array_start[], *const __init_array_end[];
extern HIDDEN void (*const __fini_array_start[])(void), (*const __fini_array_end[])(void);

/* Counts down as it goes, so that a destructor which calls exit does not run again. */
static inline void run_destructors(void) {
  static size_t finished;
  size_t count = __fini_array_end - __fini_array_start;
  while (finished < count) __fini_array_start[count - ++finished]();
}

static inline void run_constructors(constructor *const *first, constructor *const *end, int count,
                                    char **arguments) {
  for (; (uintptr_t)first < (uintptr_t)end; first++) (*first)(count, arguments, environ);
}
