/* Exit handlers join the host's. glibc exports no `atexit` of its own on the newer processors. */
#include <stdlib.h>

int __cxa_atexit(void (*function)(void *), void *argument, void *module);

static void run_handler(void *function) {
  ((void (*)(void))function)();
}

/* An add-on is never unloaded, so the handler need not name its module. */
int atexit(void (*function)(void)) {
  return __cxa_atexit(run_handler, (void *)function, NULL);
}
