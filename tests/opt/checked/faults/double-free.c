#include "case.h"
int main(void) {
  char *bytes = malloc(8); // allocated
  free(bytes); // freed
  PICK(free(bytes), ); // fault: double free
}
