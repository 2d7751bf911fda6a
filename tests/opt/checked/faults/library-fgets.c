#include "case.h"
int main(void) {
  char line[16]; // declared
  fgets(line, PICK(32, 16), stdin); // fault: stack out of bounds
}
