#include "case.h"
int main(void) {
  return 1u << opaque(PICK(32, 31)) == 0; // fault: bad shift
}
