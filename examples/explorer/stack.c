#include "stack.h"

enum { CAPACITY = 64 };

static double values[CAPACITY];
static int depth;

void push(double value) {
  if (depth < CAPACITY)
    values[depth++] = value;
}

double pop(void) {
  return depth > 0 ? values[--depth] : 0;
}
