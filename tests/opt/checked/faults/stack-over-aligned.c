#include "case.h"
int main(void) {
  _Alignas(128) char bytes[128] = {0}; // declared
  char *volatile start = bytes;
  return start[PICK(128, 127)] + (uintptr_t)start % 128; // fault: stack out of bounds
}
