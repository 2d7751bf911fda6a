#include "case.h"
int main(void) {
  char *name = strdup("name"); // allocated
  free(name); // freed
  printf("%d %s.\n", 1, PICK(name, "name")); // fault: use after free
}
