#include "case.h"
int main(void) {
  int *numbers = PICK(malloc(16), calloc(16, 1)); // allocated
  if (numbers[2] == 7) puts("seven"); // fault: uninitialised value
  free(numbers);
}
