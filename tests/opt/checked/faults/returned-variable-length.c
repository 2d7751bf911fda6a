#include "case.h"
int main(void) {
  int other, *kept = &other;
  for (int i = 1; i < 3; i++) {
    int numbers[i]; // allocated
    PICK(kept = numbers, );
  }
  *kept = 1; // fault: use after return
}
