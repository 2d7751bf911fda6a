#include "case.h"
int main(void) {
  char *bytes = aligned_alloc(256, 256); // allocated
  bytes[PICK(256, 255)] = 1; // fault: heap out of bounds
  int excess = (uintptr_t)bytes % 256;
  free(bytes);
  return excess;
}
