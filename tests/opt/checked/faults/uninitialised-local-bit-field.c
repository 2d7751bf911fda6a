#include "case.h"
struct flags { int low : 3, high : 9; };
int main(void) {
  struct flags flags;
  flags.high = -1;
  if (flags.PICK(low, high) > 0) puts("positive"); // fault: uninitialised value
}
