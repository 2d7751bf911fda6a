#include "case.h"
int shared;
APART void publish(int number) { shared = number + 1; }
int main(void) {
  int number PICK(, = 0);
  publish(number);
  if (shared == 2) puts("two"); // fault: uninitialised value
}
