#include <stddef.h>

/* A first-fit heap takes time in proportion to its holes, so traces are kept short. */
enum { MAX_EVENTS = 300000 };

struct event {
  size_t address, size;
};
