#include "case.h"
APART int third(const int *numbers) {
  return numbers[2]; // fault: stack out of bounds
}
int main(void) {
  return third(PICK(((int[]){0, 0}), ((int[]){0, 0, 0})));
}
