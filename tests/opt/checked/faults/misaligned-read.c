#include "case.h"
int main(void) {
  _Alignas(8) char bytes[16] = {0};
  return *(int *)(bytes + PICK(1, 4)); // fault: misaligned access
}
