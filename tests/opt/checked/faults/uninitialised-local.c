#include "case.h"
int main(void) {
  int number PICK(, = 0);
  if (number > 0) puts("positive"); // fault: uninitialised value
}
