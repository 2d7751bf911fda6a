#include "case.h"
APART void set(int *place) {
  place[PICK(1, 0)] = 0; // fault: stack out of bounds
}
int main(void) {
  int number = 1; // declared
  set(&number);
}
