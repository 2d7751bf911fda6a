#include "case.h"
int main(void) {
  int number, *place PICK(, = &number);
  *place = 1; // fault: uninitialised value
}
