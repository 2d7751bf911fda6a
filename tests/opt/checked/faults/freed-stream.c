#include "case.h"
int main(void) {
  char room[16];
  FILE *stream = fmemopen(room, sizeof room, "w");
  fclose(stream); // freed
  fputc('x', PICK(stream, stdout)); // fault: use after free
}
