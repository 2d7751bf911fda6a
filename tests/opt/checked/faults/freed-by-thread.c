#include "case.h"
// needs: threads
#include <pthread.h>
static void *release(void *block) {
  free(block); // freed
  return NULL;
}
int main(void) {
  int *number = malloc(sizeof *number); // allocated
  pthread_t thread;
  pthread_create(&thread, NULL, release, number);
  pthread_join(thread, NULL);
  PICK(*number = 1, ); // fault: use after free
}
