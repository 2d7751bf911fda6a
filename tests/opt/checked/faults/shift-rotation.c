#include "case.h"
static uint64_t rotate(uint64_t bits, int count) {
  return bits << count | bits >> PICK((64 - count), (-count & 63)); // fault: bad shift
}
int main(void) {
  return rotate(0, 0);
}
