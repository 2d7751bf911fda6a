#include "case.h"
int main(void) {
  PICK(int, long long) product = 1;
  for (int i = 2; i < 20; i++) product *= i; // fault: signed overflow
  return product == 0;
}
