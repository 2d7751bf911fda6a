#include "case.h"
static int fail(char *bytes) {
  PICK(free(bytes), ); // freed
  return -1;
}
int main(void) {
  char *bytes = malloc(8); // allocated
  fail(bytes);
  free(bytes); // fault: double free
}
