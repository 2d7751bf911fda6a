#include "case.h"
int main(void) {
  char bytes[8]; // declared
  free(PICK(bytes, NULL)); // fault: invalid free
}
