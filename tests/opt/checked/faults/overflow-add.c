#include "case.h"
int main(void) {
  PICK(int, unsigned) number = INT_MAX;
  number = number + 1; // fault: signed overflow
}
