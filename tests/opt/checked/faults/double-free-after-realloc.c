#include "case.h"
int main(void) {
  char *old = malloc(8); // allocated
  char *new = realloc(old, 800); // freed
  free(PICK(old, new)); // fault: double free
}
