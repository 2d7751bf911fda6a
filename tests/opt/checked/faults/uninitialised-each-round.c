#include "case.h"
APART void set(int *place) { *place = 0; }
int main(void) {
  for (int i = 0; i < 2; i++) {
    int number; // declared
    if (PICK(i == 0, 1)) set(&number);
    if (number) puts("set"); // fault: uninitialised value
  }
}
