#include "case.h"
int main(void) {
  char *copy = malloc(strlen("name") + PICK(0, 1)); // allocated
  strcpy(copy, "name"); // fault: heap out of bounds
  free(copy);
}
