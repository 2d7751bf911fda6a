#include "case.h"
typedef uint16_t PICK(, __attribute__((aligned(1)))) half;
_Alignas(2) char bytes[4];
int main(void) {
  return *(half *)(bytes + opaque(1)); // fault: misaligned access
}
