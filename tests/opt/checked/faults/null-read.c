#include "case.h"
int main(void) {
  int zero = 0, *place = PICK(NULL, &zero);
  return *place; // fault: null pointer
}
