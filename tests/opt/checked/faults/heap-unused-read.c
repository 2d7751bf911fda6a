#include "case.h"
int main(void) {
  int *numbers = calloc(4, sizeof(int)); // allocated
  int unused = numbers[PICK(4, 3)]; // fault: heap out of bounds
  free(numbers);
}
