#include "case.h"
int main(void) {
  return -opaque(INT_MIN + PICK(0, 1)) < 0; // fault: signed overflow
}
