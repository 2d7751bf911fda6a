#include "case.h"
#include <alloca.h>
int main(void) {
  char *bytes = alloca(opaque(10)); // allocated
  bytes[PICK(10, 9)] = 1; // fault: stack out of bounds
}
