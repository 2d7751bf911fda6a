#include "case.h"
APART char *name(int number) {
  PICK(, static) char text[16]; // declared
  sprintf(text, "%d", number);
  char *result = text;
  return result;
}
int main(void) {
  puts(name(7)); // fault: use after return
}
