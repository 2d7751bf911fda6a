#include "case.h"
struct triple { int items[3]; };
APART int at(struct triple triple, int index) {
  return triple.items[index]; // fault: stack out of bounds
}
int main(void) {
  return at((struct triple){0}, opaque(PICK(3, 2)));
}
