#include "case.h"
int main(void) {
  int numbers[2] = {0}; // declared
  numbers[PICK(2, 1)] = 1; // fault: stack out of bounds
  return numbers[0];
}
