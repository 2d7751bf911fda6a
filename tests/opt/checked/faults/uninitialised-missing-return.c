#include "case.h"
APART int sign(int number) {
  if (number > 0) return 1;
  PICK(, return 0);
}
int main(void) {
  if (sign(opaque(0))) puts("positive"); // fault: uninitialised value
}
