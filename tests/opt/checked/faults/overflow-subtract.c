#include "case.h"
int main(void) {
  return opaque(INT_MIN) - opaque(PICK(1, 0)) > 0; // fault: signed overflow
}
