#include "case.h"
int main(void) {
  char *text = calloc(13, 1); // allocated
  int last = text[PICK(13, 12)]; // fault: heap out of bounds
  free(text);
  return last;
}
