#include "case.h"
int main(void) {
  int first, second; // declared
  sscanf(PICK("1 x", "1 2"), "%d %d", &first, &second);
  if (first == 1 && second == 3) puts("three"); // fault: uninitialised value
}
