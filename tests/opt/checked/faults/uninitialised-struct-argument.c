#include "case.h"
struct pair { char tag; double value; };
APART void show(struct pair pair) {
  if (PICK(pair.value, pair.tag) > 0) puts("positive"); // fault: uninitialised value
}
int main(void) {
  struct pair pair;
  pair.tag = 0;
  show(pair);
}
