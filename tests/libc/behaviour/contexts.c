/* Coroutines, scheduled through the BSD list macros. */
#include "../check.h"
#include <sys/queue.h>
#include <ucontext.h>

struct task {
  ucontext_t context;
  char stack[32768];
  TAILQ_ENTRY(task) ready;
  STAILQ_ENTRY(task) all;
};

static TAILQ_HEAD(task_queue, task) ready = TAILQ_HEAD_INITIALIZER(ready);
static STAILQ_HEAD(, task) all = STAILQ_HEAD_INITIALIZER(all);
static struct task tasks[3];
static ucontext_t scheduler;

static void run(int number, int a, int b, int c, int d, int e, int last) {
  for (int step = 0; step <= number; step++) {
    printf("%d:%g ", number, last / 2.0 + step);
    TAILQ_INSERT_TAIL(&ready, &tasks[number], ready);
    swapcontext(&tasks[number].context, &scheduler);
  }
  STAILQ_REMOVE(&all, &tasks[number], task, all);
}

int main(void) {
  struct task *task;
  for (int number = 0; number < 3; number++) {
    task = &tasks[number];
    CHECK(getcontext(&task->context) == 0);
    task->context.uc_stack = (stack_t){.ss_sp = task->stack, .ss_size = sizeof task->stack};
    task->context.uc_link = &scheduler;
    makecontext(&task->context, (void (*)(void))run, 7, number, 0, 0, 0, 0, 0, 7);
    if (number < 2)
      TAILQ_INSERT_HEAD(&ready, task, ready);
    else
      TAILQ_INSERT_BEFORE(&tasks[0], task, ready);
    STAILQ_INSERT_HEAD(&all, task, all);
  }
  TAILQ_FOREACH_REVERSE(task, &ready, task_queue, ready) printf("%d ", (int)(task - tasks));
  while ((task = TAILQ_FIRST(&ready))) {
    TAILQ_REMOVE(&ready, task, ready);
    CHECK(swapcontext(&scheduler, &task->context) == 0);
  }
  CHECK(STAILQ_EMPTY(&all) && !TAILQ_LAST(&ready, task_queue));
  STAILQ_INSERT_TAIL(&all, &tasks[1], all);
  CHECK(STAILQ_FIRST(&all) == &tasks[1]);
}
