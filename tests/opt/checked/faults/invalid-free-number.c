#include "case.h"
int main(void) {
  free((void *)(uintptr_t)opaque(PICK(0x123450, 0))); // fault: invalid free
}
