#include "case.h"
int main(void) {
  int number PICK(, = 0);
  printf("%d\n", number); // fault: uninitialised value
}
