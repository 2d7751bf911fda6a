#include "case.h"
int main(void) {
  char from[100], to[100];
  memset(from, 0, 50);
  memcpy(to, from, opaque(100));
  if (to[PICK(50, 49)]) puts("set"); // fault: uninitialised value
}
