#include "case.h"
int main(void) {
  int total PICK(, = 0);
  for (int i = 0; i < opaque(40); i++) total += total + (i == 39);
  if (total > 5) puts("large"); // fault: uninitialised value
}
