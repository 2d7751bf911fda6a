#include "case.h"
int main(void) {
  char *name = PICK("name", strdup("name"));
  free(name); // fault: invalid free
}
