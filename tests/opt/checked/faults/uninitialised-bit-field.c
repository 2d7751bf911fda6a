#include "case.h"
struct flags { unsigned ready : 1, count : 5, done : 1; };
int main(void) {
  struct flags *flags = malloc(sizeof *flags); // allocated
  flags->ready = 1, flags->count = 3;
  if (flags->ready && flags->PICK(done, count)) puts("done"); // fault: uninitialised value
  free(flags);
}
