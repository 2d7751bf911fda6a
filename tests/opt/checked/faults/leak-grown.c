#include "case.h"
int main(void) {
  char *bytes = malloc(1);
  bytes = realloc(bytes, 100); // fault: memory leak
  PICK(, free(bytes));
}
