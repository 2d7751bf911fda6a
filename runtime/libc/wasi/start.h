/* What the start of a program and that of a library share. */
#pragma once

#include "start/arrays.h"
#include "wasi/calls.h"
#include "wasi/imports.h"

/* For the arguments or the environment: pages of their own, so that no program needs malloc. */
static inline char **room_for_strings(size_t count, size_t size) {
  size_t pages = ((count + 1) * sizeof(char *) + size) / WASM_PAGE_SIZE + 1;
  size_t first = __builtin_wasm_memory_grow(0, pages);
  if (first == SIZE_MAX) __builtin_trap();
  return (char **)(first * WASM_PAGE_SIZE);
}

static inline void start_process(int count, char **arguments) {
  size_t settings = 0, size = 0;
  __wasi_environ_sizes_get(&settings, &size);
  environ = room_for_strings(settings, size);
  if (settings > 0) __wasi_environ_get(environ, (char *)(environ + settings + 1));
  name_program(arguments[0]);
  __process.run_destructors = run_destructors;
  run_constructors(__preinit_array_start, __preinit_array_end, count, arguments);
  run_constructors(__init_array_start, __init_array_end, count, arguments);
}
