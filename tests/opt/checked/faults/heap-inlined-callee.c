#include "case.h"
static int at(const int *numbers, int index) {
  return numbers[index]; // fault: heap out of bounds
}
int main(void) {
  int *numbers = calloc(3, sizeof(int)); // allocated
  int value = at(numbers, PICK(3, 2));
  free(numbers);
  return value;
}
