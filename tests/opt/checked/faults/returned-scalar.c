#include "case.h"
static int *make(void) {
  PICK(, static) int number = 0; // declared
  int *address = &number;
  return address;
}
int main(void) {
  return *make(); // fault: use after return
}
