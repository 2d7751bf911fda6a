#include "case.h"
struct triple { long a, b, c; };
APART struct triple make(void) {
  struct triple triple;
  triple.a = triple.c = 0;
  return triple;
}
int main(void) {
  if (make().PICK(b, c)) puts("set"); // fault: uninitialised value
}
