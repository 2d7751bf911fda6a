#include "case.h"
int other;
APART void lend(int **place) {
  int number = 0; // declared
  *place = PICK(&number, &other);
}
int main(void) {
  int *first, *second;
  lend(&first);
  for (int i = 0; i < 20; i++) lend(&second);
  return *first; // fault: use after return
}
