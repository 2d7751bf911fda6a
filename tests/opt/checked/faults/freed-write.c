#include "case.h"
int main(void) {
  char *bytes = malloc(100); // allocated
  bytes[50] = 0;
  free(bytes); // freed
  PICK(bytes[50] = 1, ); // fault: use after free
}
