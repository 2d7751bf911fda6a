#include "case.h"
int main(void) {
  char *bytes = malloc(3 << 20); // allocated
  bytes[(3 << 20) - PICK(0, 1)] = 1; // fault: heap out of bounds
  free(bytes);
}
