#include "case.h"
static int parse(const char *text) {
  char *copy = strdup(text); // fault: memory leak
  if (*copy == '#') return PICK(0, (free(copy), 0));
  free(copy);
  return 1;
}
int main(void) {
  return parse("#");
}
