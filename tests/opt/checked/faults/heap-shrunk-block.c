#include "case.h"
int main(void) {
  char *bytes = realloc(malloc(100), 10); // allocated
  bytes[PICK(10, 9)] = 1; // fault: heap out of bounds
  free(bytes);
}
