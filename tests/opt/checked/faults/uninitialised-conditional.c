#include "case.h"
int main(void) {
  int flag PICK(, = 0);
  puts(flag ? "yes" : "no"); // fault: uninitialised value
}
