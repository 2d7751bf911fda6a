#include "check.h"

static int corner(int rows, int columns, int grid[rows][columns]) {
  return grid[rows - 1][columns - 1];
}

static void allocate(int count) {
  char *first = __builtin_alloca(count), *second = __builtin_alloca(count);
  CHECK(first - second >= count || second - first >= count);
}

int main(void) {
  int count = OPAQUE(3);
  int grid[count][count + 1];
  count = 100;
  grid[2][3] = 9;
  CHECK(sizeof grid == 48 && sizeof grid[0] == 16 && corner(3, 4, grid) == 9);
  CHECK(&grid[2] - &grid[0] == 2);

  // These would exhaust the stack if leaving the scope did not free the array.
  for (int round = 0; round < 10000; round++) {
    volatile char large[count * 1000];
    large[0] = 1;
    if (round % 2) continue;
  }
  int rounds = 0;
again:;
  volatile char large[count * 1000];
  large[0] = 1;
  if (++rounds < 10000) goto again;

  _Alignas(64) char aligned[count];
  CHECK((unsigned long)OPAQUE(&aligned[0]) % 64 == 0);
  allocate(count);
}
