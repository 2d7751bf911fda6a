#include "case.h"
int main(void) {
  int *number = calloc(1, sizeof *number); // allocated
  PICK(free(number), ); // freed
  int value = *number; // fault: use after free
  PICK(, free(number));
  return value;
}
