#include "case.h"
int main(void) {
  int numbers[8]; // declared
  for (int i = 0; PICK(i <= 8, i < 8); i++) numbers[i] = i; // fault: stack out of bounds
  return numbers[0];
}
