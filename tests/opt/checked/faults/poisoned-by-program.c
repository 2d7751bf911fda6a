#include "case.h"
#include <sanitizer/asan_interface.h>
int main(void) {
  char *pool = calloc(64, 1); // allocated
  ASAN_POISON_MEMORY_REGION(pool + 16, 48);
  pool[PICK(16, 15)] = 1; // fault: use of poisoned memory
  free(pool);
}
