#include "case.h"
int main(void) {
  char *bytes = calloc(PICK(7, 8), 1); // allocated
  *(int *)(bytes + 4) = 1; // fault: heap out of bounds
  free(bytes);
}
