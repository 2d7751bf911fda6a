#include "case.h"
long table[4]; // declared
int main(void) {
  table[opaque(PICK(-1, 0))] = 1; // fault: global out of bounds
}
