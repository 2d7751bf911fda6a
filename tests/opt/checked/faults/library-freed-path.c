#include "case.h"
int main(void) {
  char *path = strdup("no such file"); // allocated
  free(path); // freed
  return fopen(PICK(path, "no such file"), "r") != NULL; // fault: use after free
}
