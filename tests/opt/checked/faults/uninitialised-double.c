#include "case.h"
int main(void) {
  double *numbers = PICK(malloc(16), calloc(16, 1));
  float scaled = numbers[1] * 2;
  free(numbers);
  if (scaled > 1) puts("large"); // fault: uninitialised value
}
