#include "case.h"
int main(void) {
  return PICK(1, 1u) << opaque(31) == 0; // fault: bad shift
}
