#include "case.h"
int *kept, other;
static void keep(void) {
  int number = 0; // declared
  kept = PICK(&number, &other);
}
int main(void) {
  keep();
  *kept = 1; // fault: use after return
}
