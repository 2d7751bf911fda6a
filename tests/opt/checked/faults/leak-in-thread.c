#include "case.h"
// needs: threads
#include <pthread.h>
static void *work(void *unused) {
  char *bytes = malloc(10); // fault: memory leak
  PICK(, free(bytes));
  return NULL;
}
int main(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, work, NULL);
  pthread_join(thread, NULL);
}
