#include "case.h"
int main(void) {
  char *copy = strdup("four"); // allocated
  copy[PICK(5, 4)] = 0; // fault: heap out of bounds
  free(copy);
}
