#include "case.h"
char *kept;
int main(void) {
  kept = calloc(1, 10); // fault: memory leak
  PICK(, free(kept));
  kept = malloc(20);
}
