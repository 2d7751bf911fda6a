#include "case.h"
int main(void) {
  char bytes[16] = {0}; // declared
  return bytes[opaque(PICK(100000, 15))]; // fault: stack out of bounds
}
