#define _GNU_SOURCE
#include "case.h"
int main(void) {
  char *text;
  asprintf(&text, "%d", 12); // fault: memory leak
  PICK(, free(text));
}
