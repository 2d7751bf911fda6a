#include "case.h"
int main(void) {
  char *bytes = malloc(10); // fault: memory leak
  PICK(, free(bytes));
}
