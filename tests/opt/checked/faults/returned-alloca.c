#include "case.h"
#include <alloca.h>
char other[8];
APART char *make(void) {
  char *bytes = PICK(alloca(8), other); // allocated
  return bytes;
}
int main(void) {
  *make() = 1; // fault: use after return
}
