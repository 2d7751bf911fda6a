#include "case.h"
APART void show(int unused, long number) {
  if (number < 0) puts("negative"); // fault: uninitialised value
}
int main(void) {
  int unused;
  long number PICK(, = 1);
  show(unused, number);
}
