#include "case.h"
struct pair { char tag; int first, second; };
int main(void) {
  struct pair *from = malloc(sizeof *from), *to = malloc(sizeof *to);
  from->tag = from->first = 0;
  *to = *from;
  if (to->PICK(second, first)) puts("set"); // fault: uninitialised value
  free(from), free(to);
}
