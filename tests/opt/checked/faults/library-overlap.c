#include "case.h"
int main(void) {
  char bytes[64] = {0};
  PICK(memcpy, memmove)(bytes, bytes + 1, 60); // fault: overlapping copy
}
