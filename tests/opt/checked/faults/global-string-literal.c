#include "case.h"
int main(void) {
  const char *volatile text = "abc";
  return text[PICK(4, 3)]; // fault: global out of bounds
}
