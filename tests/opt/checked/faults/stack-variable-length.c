#include "case.h"
int main(void) {
  int count = opaque(5);
  int numbers[count]; // allocated
  numbers[count - PICK(0, 1)] = 1; // fault: stack out of bounds
}
