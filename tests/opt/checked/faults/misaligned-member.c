#include "case.h"
struct PICK(, __attribute__((packed))) header { short kind; int length; };
int main(void) {
  char *bytes = calloc(32, 1);
  int length = ((struct header *)(bytes + 2))->length; // fault: misaligned access
  free(bytes);
  return length;
}
