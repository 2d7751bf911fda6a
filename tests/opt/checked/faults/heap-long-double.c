#include "case.h"
int main(void) {
  long double *numbers = malloc(2 * sizeof *numbers); // allocated
  numbers[PICK(2, 1)] = 1; // fault: heap out of bounds
  free(numbers);
}
