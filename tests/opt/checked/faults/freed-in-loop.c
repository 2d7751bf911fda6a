#include "case.h"
int main(void) {
  int *number = calloc(1, sizeof *number); // allocated
  for (int i = 0; i < 3; i++) {
    ++*number; // fault: use after free
    if (i == opaque(PICK(1, 2))) free(number); // freed
  }
}
