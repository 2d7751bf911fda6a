#include "case.h"
static void destroy(double *numbers) {
  free(numbers); // freed
}
int main(void) {
  double *numbers = calloc(4, sizeof *numbers); // allocated
  double last = numbers[3];
  destroy(numbers);
  return PICK(numbers[3], last) > 0; // fault: use after free
}
