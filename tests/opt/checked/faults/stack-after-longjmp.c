#include "case.h"
#include <setjmp.h>
jmp_buf target;
APART void leave(char *bytes) {
  char own[40];
  strcpy(own, bytes);
  longjmp(target, 1);
}
int main(void) {
  char bytes[4] = "abc"; // declared
  for (volatile int round = 0; round < 1000; round++)
    if (!setjmp(target)) leave(bytes);
  bytes[opaque(PICK(4, 3))] = 0; // fault: stack out of bounds
}
