#include "case.h"
struct owner { char *name; };
int main(void) {
  struct owner first = {strdup("a")}, second = first; // allocated
  PICK(, second.name = strdup(first.name));
  free(first.name); // freed
  free(second.name); // fault: double free
}
