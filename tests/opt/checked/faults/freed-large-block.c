#include "case.h"
int main(void) {
  char *bytes = malloc(12 << 20); // allocated
  free(bytes); // freed
  PICK(bytes[6 << 20] = 1, ); // fault: use after free
}
