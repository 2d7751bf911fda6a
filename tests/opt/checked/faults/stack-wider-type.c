#include "case.h"
int main(void) {
  PICK(short, long long) number = 0; // declared
  memset(&number, 0, 8); // fault: stack out of bounds
}
