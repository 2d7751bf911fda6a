// Ends threads in each way that makes glibc unwind the stack.
#include <execinfo.h>
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

static FILE *stream;
static pthread_once_t once = PTHREAD_ONCE_INIT;

static void say(void *text) { puts(text); }
static void leaveEarly(void) { pthread_exit((void *)7); }
static void initialise(void) { puts("initialised"); }

static void *exitInsideOnce(void *unused) {
  pthread_cleanup_push(say, "outer");
  pthread_cleanup_push(say, "inner");
  pthread_once(&once, leaveEarly);
  pthread_cleanup_pop(0);
  pthread_cleanup_pop(0);
  return NULL;
}

static void *blockWithStreamLocked(void *unused) {
  char line[8];
  pthread_cleanup_push(say, "cancelled");
  fgets(line, sizeof line, stream);
  pthread_cleanup_pop(0);
  return NULL;
}

int main(void) {
  pthread_t thread;
  void *result, *frames[16];
  pthread_create(&thread, NULL, exitInsideOnce, NULL);
  pthread_join(thread, &result);
  pthread_once(&once, initialise);
  printf("%ld\n", (long)result);

  int ends[2];
  if (pipe(ends) != 0) return 1;
  stream = fdopen(ends[0], "r");
  pthread_create(&thread, NULL, blockWithStreamLocked, NULL);
  while (ftrylockfile(stream) == 0) funlockfile(stream), usleep(1000);
  usleep(20000);
  pthread_cancel(thread);
  pthread_join(thread, &result);
  printf("%d %d %d\n", result == PTHREAD_CANCELED, ftrylockfile(stream), backtrace(frames, 16));
  return 0;
}
