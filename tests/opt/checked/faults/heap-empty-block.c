#include "case.h"
int main(void) {
  char *bytes = malloc(PICK(0, 1)); // allocated
  *bytes = 0; // fault: heap out of bounds
  free(bytes);
}
