#include "case.h"
int main(void) {
  char word[4]; // declared
  sscanf("long", PICK("%s", "%3s"), word); // fault: stack out of bounds
}
