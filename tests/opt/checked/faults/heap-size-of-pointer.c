#include "case.h"
struct point { double x, y, z; };
int main(void) {
  struct point *point = malloc(PICK(sizeof point, sizeof *point)); // allocated
  point->z = 1; // fault: heap out of bounds
  free(point);
}
