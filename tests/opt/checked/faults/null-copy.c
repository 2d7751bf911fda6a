#include "case.h"
int main(void) {
  char room[4], *target = PICK(NULL, room);
  memcpy(target, "abc", opaque(4)); // fault: null pointer
}
