// needs: Linux
/* Threads, signals, contexts and forks each keep their own frames. */
#include <assert.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

static volatile sig_atomic_t ticks;
static _Thread_local char *own_block;
static ucontext_t first, second;

__attribute__((noinline)) static int digits(int number) {
  char text[24];
  return snprintf(text, sizeof text, "%d", number);
}

static void tick(int number) {
  volatile char own[24];
  own[number] = 1;
  ticks += own[number];
}

static void *work(void *shared) {
  for (int i = 0; i < 2000; i++) {
    own_block = realloc(own_block, digits(i) * 50);
    own_block[0] = 1;
  }
  free(own_block);
  __atomic_fetch_add((int *)shared, 1, __ATOMIC_RELAXED);
  pthread_exit(strdup("done"));
}

static void take_turns(void) {
  char own[8] = "second";
  for (;;) {
    swapcontext(&second, &first);
    assert(strcmp(own, "second") == 0);
  }
}

__attribute__((noinline)) static void resume(void) {
  char own[8] = "first";
  swapcontext(&first, &second);
  assert(strcmp(own, "first") == 0);
}

int main(void) {
  int finished = 0;
  for (int round = 0; round < 5; round++) {
    pthread_t threads[4];
    for (int i = 0; i < 4; i++) pthread_create(&threads[i], NULL, work, &finished);
    for (int i = 0; i < 4; i++) {
      void *result;
      pthread_join(threads[i], &result);
      free(result);
    }
  }
  assert(finished == 20);

  signal(SIGALRM, tick);
  setitimer(ITIMER_REAL, &(struct itimerval){{0, 200}, {0, 200}}, NULL);
  while (ticks < 100) digits(ticks);
  setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);

  int ends[2], status;
  assert(pipe(ends) == 0);
  if (fork() == 0) exit(write(ends[1], "\xf7\xf7\xf7\xf7", 4) != 4);
  char head[2], tail[2];
  assert(readv(ends[0], (struct iovec[]){{head, 2}, {tail, 2}}, 2) == 4 && tail[1] == head[0]);
  assert(wait(&status) > 0 && status == 0);

  getcontext(&second);
  second.uc_stack = (stack_t){.ss_sp = malloc(1 << 16), .ss_size = 1 << 16};
  makecontext(&second, take_turns, 0);
  for (int i = 0; i < 500; i++) resume();

  /* None of these is a leak. */
  own_block = malloc(1);
  void **mapped = mmap(NULL, 1 << 28, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mapped[1 << 20] = malloc(1);
  char *huge = malloc(3UL << 30);
  if (huge) huge[2UL << 30] = 1;
  exit(0);
}
