#include "case.h"
int main(void) {
  char room[64]; // declared
  FILE *stream = fmemopen("\xf7\xf7\xf7", 3, "r");
  fread(room, 1, sizeof room, stream);
  fclose(stream);
  if (room[PICK(40, 2)] == 'x') puts("x"); // fault: uninitialised value
}
