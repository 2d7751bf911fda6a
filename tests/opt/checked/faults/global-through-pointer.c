#include "case.h"
int table[3]; // declared
APART int sum(const int *numbers, int count) {
  int total = 0;
  while (count--) total += *numbers++; // fault: global out of bounds
  return total;
}
int main(void) {
  return sum(table, PICK(4, 3));
}
