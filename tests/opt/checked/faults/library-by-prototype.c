#include "case.h"
#include <time.h>
int main(void) {
  struct timespec *now = malloc(PICK(sizeof now, sizeof *now)); // allocated
  clock_gettime(CLOCK_REALTIME, now); // fault: heap out of bounds
  int is_wrong = now->tv_nsec < 0;
  free(now);
  return is_wrong;
}
