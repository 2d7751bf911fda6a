#include "case.h"
int main(void) {
  short numbers[4] = {0}; // declared
  return numbers[opaque(PICK(-1, 0))]; // fault: stack out of bounds
}
