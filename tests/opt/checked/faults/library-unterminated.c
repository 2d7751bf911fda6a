#include "case.h"
int main(void) {
  char *letters = memcpy(malloc(3), "abc", 3); // allocated
  printf(PICK("%s.\n", "%.3s.\n"), letters); // fault: heap out of bounds
  free(letters);
}
