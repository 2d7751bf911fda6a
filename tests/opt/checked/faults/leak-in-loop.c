#include "case.h"
int main(void) {
  for (int i = 0; i < 100; i++) {
    int *number = malloc(sizeof *number); // fault: memory leak
    if (PICK(i % 2, 1)) free(number);
  }
}
