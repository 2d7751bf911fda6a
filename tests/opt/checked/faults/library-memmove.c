#include "case.h"
int main(void) {
  char *bytes = calloc(64, 1); // allocated
  memmove(bytes, bytes + 1, PICK(64, 63)); // fault: heap out of bounds
  free(bytes);
}
