#include "case.h"
struct record { char name[200]; int count; } one;
APART struct record *find(int key) { return key ? &one : NULL; }
int main(void) {
  find(PICK(0, 1))->count = 1; // fault: null pointer
}
