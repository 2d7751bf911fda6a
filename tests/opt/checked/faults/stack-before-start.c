#include "case.h"
APART int before(const int *numbers) {
  return numbers[-1]; // fault: stack out of bounds
}
int main(void) {
  int numbers[4] = {0}; // declared
  return before(numbers + PICK(0, 1));
}
