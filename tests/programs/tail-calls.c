#include "check.h"

static long odd(long count, long total);

static long even(long count, long total) {
  if (count == 0) return total;
  __attribute__((musttail)) return odd(count - 1, total + 1);
}

static long odd(long count, long total) {
  __attribute__((musttail)) return even(count - 1, total + 2);
}

int main(void) {
  CHECK(even(OPAQUE(10000000), 0) == 15000000);
}
