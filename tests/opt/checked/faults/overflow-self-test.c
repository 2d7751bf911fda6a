#include "case.h"
APART int wraps(int number) {
  return PICK(number + 1 < number, number == INT_MAX); // fault: signed overflow
}
int main(void) {
  wraps(INT_MAX);
}
