#include "case.h"
int main(void) {
  long *numbers = malloc(4 * sizeof(long)); // allocated
  numbers[PICK(-1, 0)] = 1; // fault: heap out of bounds
  free(numbers);
}
