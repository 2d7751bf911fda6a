#include "case.h"
int main(void) {
  char name[4]; // declared
  strncpy(name, "a", PICK(5, 4)); // fault: stack out of bounds
}
