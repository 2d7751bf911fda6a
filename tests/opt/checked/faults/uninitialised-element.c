#include "case.h"
int main(void) {
  int numbers[4]; // declared
  for (int i = 0; i < PICK(3, 4); i++) numbers[i] = 0;
  for (int i = 0; i < 4; i++)
    if (numbers[i]) puts("set"); // fault: uninitialised value
}
