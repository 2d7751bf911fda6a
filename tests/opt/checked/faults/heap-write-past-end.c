#include "case.h"
int main(void) {
  int *numbers = malloc(10 * sizeof(int)); // allocated
  for (int i = 0; PICK(i <= 10, i < 10); i++) numbers[i] = i; // fault: heap out of bounds
  free(numbers);
}
