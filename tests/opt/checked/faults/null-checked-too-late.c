#include "case.h"
static int first(const int *numbers) {
  PICK(, if (!numbers) return 0);
  int value = *numbers; // fault: null pointer
  return numbers ? value : 0;
}
int main(void) {
  return first(NULL);
}
