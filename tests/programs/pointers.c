#include "check.h"

struct Odd {
  char bytes[24];
};

static int twice(int value) {
  return 2 * value;
}

int main(void) {
  int grid[3][4] = {{0, 1, 2, 3}, {4, 5, 6, 7}, {8, 9, 10, 11}};
  int *cell = OPAQUE(&grid[1][1]);
  CHECK(cell[-1] == 4 && 2 [cell] == 7 && *cell++ == 5 && *(cell -= 2) == 4);
  CHECK(grid[OPAQUE(2)][OPAQUE(3)] == 11 && cell - grid[1] == 0);
  struct Odd odd[9];
  CHECK(OPAQUE(odd + 7) - odd == 7 && odd - OPAQUE(odd + 7) == -7);
  CHECK(OPAQUE((void *)odd) + 24 == odd + 1 && OPAQUE(odd + 1) > odd);
  int (*function)(int) = OPAQUE(&twice);
  CHECK(function(4) == 8 && (**function)(1) == 2 && function == twice);
}
