#include "case.h"
int main(void) {
  char key[4] = "key"; // declared
  return !memcmp(key, "other", PICK(5, 4)); // fault: stack out of bounds
}
