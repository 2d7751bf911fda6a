#include "case.h"
struct task { int (*run)(void); };
static int succeed(void) { return 0; }
int main(void) {
  struct task *task = malloc(sizeof *task); // allocated
  struct task copy = *task = (struct task){succeed};
  free(task); // freed
  return PICK(task->run, copy.run)(); // fault: use after free
}
