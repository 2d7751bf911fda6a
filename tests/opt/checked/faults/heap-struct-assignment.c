#include "case.h"
struct record { long fields[20]; };
int main(void) {
  struct record *records = calloc(2, sizeof *records); // allocated
  records[opaque(PICK(2, 1))] = records[0]; // fault: heap out of bounds
  free(records);
}
