#include "case.h"
int main(void) {
  unsigned divisor = PICK(0, 1), unused = 7 / divisor; // fault: division by zero
}
