#include "case.h"
int main(void) {
  char *bytes = malloc(32);
  *(double *)(bytes + opaque(PICK(4, 8))) = 1; // fault: misaligned access
  free(bytes);
}
