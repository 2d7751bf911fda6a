#include "case.h"
int main(void) {
  unsigned short half = opaque(65535);
  return PICK(, (unsigned))half * half == 0; // fault: signed overflow
}
