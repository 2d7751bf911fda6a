#include "case.h"
APART void clear(char *bytes, int count) {
  while (count--) *bytes++ = 0; // fault: stack out of bounds
}
int main(void) {
  char bytes[5]; // declared
  clear(bytes, PICK(6, 5));
}
