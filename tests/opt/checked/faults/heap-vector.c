#include "case.h"
typedef int lanes __attribute__((vector_size(16)));
int main(void) {
  lanes *vector = malloc(PICK(12, 16)); // allocated
  *vector = (lanes){1, 2, 3, 4}; // fault: heap out of bounds
  free(vector);
}
