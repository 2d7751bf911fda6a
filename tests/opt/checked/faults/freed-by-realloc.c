#include "case.h"
int main(void) {
  int *old = malloc(8); // allocated
  int *new = realloc(old, 16); // freed
  *PICK(old, new) = 1; // fault: use after free
  free(new);
}
