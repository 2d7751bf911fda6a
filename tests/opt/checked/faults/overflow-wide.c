#include "case.h"
int main(void) {
  long long number = LLONG_MAX - opaque(PICK(0, 1));
  return ++number < 0; // fault: signed overflow
}
