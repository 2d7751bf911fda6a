/* What the host calls once, before any function of a library. */
#include "wasi/start.h"

void _initialize(void) {
  static char *no_arguments[1];
  start_process(0, no_arguments);
}
