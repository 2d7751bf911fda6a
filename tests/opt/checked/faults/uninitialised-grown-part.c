#include "case.h"
int main(void) {
  char *bytes = realloc(calloc(8, 1), 16); // allocated
  if (bytes[PICK(8, 7)]) puts("set"); // fault: uninitialised value
  free(bytes);
}
