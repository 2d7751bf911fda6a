#include "case.h"
int other;
static int *address_of(int number) { // declared
  int *address = PICK(&number, &other);
  return address;
}
int main(void) {
  return *address_of(0); // fault: use after return
}
