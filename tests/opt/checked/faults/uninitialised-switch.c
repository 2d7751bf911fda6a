#include "case.h"
int main(void) {
  int kind PICK(, = 1);
  switch (kind) { // fault: uninitialised value
  case 1: puts("one"); break;
  case 2: puts("two");
  }
}
