#include "case.h"
int main(void) {
  int **rows = malloc(2 * sizeof *rows);
  for (int i = 0; i < 2; i++) rows[i] = calloc(3, sizeof(int)); // allocated
  rows[1][PICK(3, 2)]++; // fault: heap out of bounds
  free(rows[0]), free(rows[1]), free(rows);
}
