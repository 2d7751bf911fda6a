#include "case.h"
int main(void) {
  int count PICK(, = 2);
  for (int i = 0; i < count; i++) puts("again"); // fault: uninitialised value
}
