#include "case.h"
int main(void) {
  char *bytes = malloc(64); // allocated
  free(bytes + PICK(16, 0)); // fault: invalid free
}
