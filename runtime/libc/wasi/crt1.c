/* The entry point of every program. */
#include "wasi/start.h"
#include <stdlib.h>

main_function main;

void _start(void) {
  size_t count = 0, size = 0;
  __wasi_args_sizes_get(&count, &size);
  char **arguments = room_for_strings(count, size);
  if (count > 0) __wasi_args_get(arguments, (char *)(arguments + count + 1));
  start_process(count, arguments);
  exit(main(count, arguments, environ));
}
