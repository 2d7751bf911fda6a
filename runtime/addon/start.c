/* Starts and ends the C library of a Node-API add-on, which is a guest in a process that glibc or
 * musl set up. See docs/reference/addons.md for what it leaves to that host. */
#include "cpu.h"
#include "internal/libc.h"
#include <sys/auxv.h>

/* The host's threads may call in at any time. */
struct process __process = {.is_threaded = true};

/* Priority 0 is before every other constructor, and after every other destructor. */
__attribute__((constructor(0))) static void start_library(void) {
  __process.page_size = getauxval(AT_PAGESZ);
  __process.is_secure = getauxval(AT_SECURE);
  cpu_detect_features();
}

__attribute__((destructor(0))) static void end_library(void) {
  if (__process.flush_streams) __process.flush_streams();
}
