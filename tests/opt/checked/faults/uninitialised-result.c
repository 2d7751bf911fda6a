#include "case.h"
APART int pass(const int *place) { return *place; }
int main(void) {
  int number PICK(, = 0);
  if (pass(&number)) puts("set"); // fault: uninitialised value
}
