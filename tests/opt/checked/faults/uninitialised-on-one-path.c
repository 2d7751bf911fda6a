#include "case.h"
int main(void) {
  int number;
  if (opaque(PICK(0, 1))) number = 0;
  if (number) puts("set"); // fault: uninitialised value
}
