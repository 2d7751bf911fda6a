#include "case.h"
int main(void) {
  int *first = malloc(sizeof(int)); // allocated
  free(first); // freed
  for (int i = 0; i < 1000; i++) free(malloc(sizeof(int)));
  int *second = malloc(sizeof(int));
  *PICK(first, second) = 1; // fault: use after free
  free(second);
}
