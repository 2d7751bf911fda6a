#include "case.h"
_Thread_local int counts[2]; // declared
int main(void) {
  counts[opaque(PICK(2, 1))] = 1; // fault: global out of bounds
}
