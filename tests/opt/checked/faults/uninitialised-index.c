#include "case.h"
int table[4];
int main(void) {
  unsigned char index PICK(, = 1);
  return table[index % 4]; // fault: uninitialised value
}
