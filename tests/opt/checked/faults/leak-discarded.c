#include "case.h"
int main(void) {
  PICK(malloc(10), free(malloc(10))); // fault: memory leak
}
