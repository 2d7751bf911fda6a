#include "case.h"
int main(void) {
  char text[32]; // declared
  memcpy(text, "abc", PICK(3, 4));
  return strlen(text) != 3; // fault: uninitialised value
}
