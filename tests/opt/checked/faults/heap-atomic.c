#include "case.h"
int main(void) {
  _Atomic int *counters = calloc(2, sizeof *counters); // allocated
  counters[PICK(2, 1)]++; // fault: heap out of bounds
  free(counters);
}
