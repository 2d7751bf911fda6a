#include "case.h"
static const char digits[10] = {0}; // declared
int main(void) {
  return digits[PICK(10, 9)]; // fault: global out of bounds
}
