#include "case.h"
#include <setjmp.h>
jmp_buf target;
int *kept, other;
APART void leave(void) {
  int number = 0; // declared
  kept = PICK(&number, &other);
  longjmp(target, 1);
}
int main(void) {
  if (!setjmp(target)) leave();
  return *kept; // fault: use after return
}
