#include "case.h"
APART void lose(void) {
  for (int i = 0; i < 10; i++) PICK(, free)(malloc(10)); // fault: memory leak
}
int main(void) {
  char *still_in_scope = malloc(1);
  lose();
  exit(0);
}
