#include "case.h"
int main(void) {
  return 8 >> opaque(PICK(-1, 4)); // fault: bad shift
}
