#include "case.h"
int main(void) {
  return opaque(PICK(-1, 0)) << 2; // fault: bad shift
}
