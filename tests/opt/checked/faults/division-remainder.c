#include "case.h"
int main(void) {
  return 10LL % opaque(PICK(0, 5)); // fault: division by zero
}
