#include "case.h"
int main(void) {
  int *numbers = malloc(10); // allocated
  memset(numbers, 0, opaque(PICK(40, 10))); // fault: heap out of bounds
  free(numbers);
}
