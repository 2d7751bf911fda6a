#include "case.h"
int main(void) {
  int status PICK(, = 0);
  return status; // fault: uninitialised value
}
