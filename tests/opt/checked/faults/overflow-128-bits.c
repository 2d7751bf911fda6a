#include "case.h"
int main(void) {
  __int128 number = (__int128)opaque(1) << PICK(64, 63);
  return number * number == 0; // fault: signed overflow
}
