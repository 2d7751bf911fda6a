#include "case.h"
static int compare(const void *a, const void *b) { return *(int *)a - *(int *)b; }
int main(void) {
  int numbers[3] = {3, 1, 2}; // declared
  qsort(numbers, PICK(4, 3), sizeof(int), compare); // fault: stack out of bounds
}
