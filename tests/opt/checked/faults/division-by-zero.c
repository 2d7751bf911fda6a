#include "case.h"
int main(void) {
  return 0 / opaque(PICK(0, 1)); // fault: division by zero
}
