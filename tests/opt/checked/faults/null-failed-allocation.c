#include "case.h"
int main(void) {
  char *bytes = malloc(SIZE_MAX - opaque(1));
  if (PICK(1, bytes)) bytes[1] = 0; // fault: null pointer
}
