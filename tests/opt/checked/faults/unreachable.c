#include "case.h"
int main(void) {
  if (opaque(PICK(1, 0))) __builtin_unreachable(); // fault: unreachable code was reached
}
