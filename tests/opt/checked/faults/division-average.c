#include "case.h"
static int average(int total, int count) {
  return PICK(, count == 0 ? 0 :) total / count; // fault: division by zero
}
int main(void) {
  return average(0, 0);
}
