#include "case.h"
int main(void) {
  char *bytes = malloc(8); // allocated
  PICK(free(bytes), ); // freed
  free(realloc(bytes, 16)); // fault: double free
}
