#include "case.h"
int main(void) {
  char bytes[8]; // declared
  free(realloc(PICK(bytes, NULL), 16)); // fault: invalid free
}
