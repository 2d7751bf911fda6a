#include "case.h"
int main(void) {
  int numbers[2] = {0}; // declared
  fwrite(numbers, sizeof(int), PICK(3, 2), stdout); // fault: stack out of bounds
}
