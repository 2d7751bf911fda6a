#include "case.h"
int main(void) {
  int matrix[3][3] = {0}; // declared
  return matrix[opaque(PICK(3, 2))][0]; // fault: stack out of bounds
}
