#include "case.h"
int main(void) {
  static char name[4]; // declared
  strcpy(name, PICK("four", "two")); // fault: global out of bounds
}
