#include "case.h"
int main(void) {
  long long count = (long long)opaque(PICK(1, 0)) << 32;
  return 0ull << count; // fault: bad shift
}
