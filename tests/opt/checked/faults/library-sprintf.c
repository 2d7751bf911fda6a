#include "case.h"
int main(void) {
  char text[PICK(6, 7)]; // declared
  sprintf(text, "%d", 123456); // fault: stack out of bounds
}
