#include "case.h"
int main(void) {
  __int128 number = (__int128)opaque(1) << 126;
  return number - PICK(-number, number) < 0; // fault: signed overflow
}
