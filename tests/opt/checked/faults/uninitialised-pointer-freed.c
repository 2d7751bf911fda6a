#include "case.h"
int main(void) {
  char *bytes PICK(, = NULL);
  free(bytes); // fault: uninitialised value
}
