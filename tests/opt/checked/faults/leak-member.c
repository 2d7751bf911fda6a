#include "case.h"
struct owner { char *name; };
int main(void) {
  struct owner *owner = malloc(sizeof *owner);
  owner->name = strdup("name"); // fault: memory leak
  PICK(, free(owner->name));
  free(owner);
}
