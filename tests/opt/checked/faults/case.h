/* Each program here has one fault, and none with -DMENDED. Comments say what the report must show:
 * "fault: KIND" on the line of the fault, and "allocated", "freed" or "declared" on those lines. */
#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef MENDED
#define PICK(faulty, mended) mended
#else
#define PICK(faulty, mended) faulty
#endif

#define APART __attribute__((noinline))

/* The same number, which the compiler cannot know. */
static inline int opaque(int number) {
  volatile int copy = number;
  return copy;
}
