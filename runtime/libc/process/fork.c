/* Forking, and waiting for children. */
#include "internal/syscall.h"
#include "internal/thread.h"
#include "stdio/stream.h"
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

struct fork_handler {
  void (*prepare)(void), (*parent)(void), (*child)(void);
  struct fork_handler *older, *newer;
};

static struct fork_handler *newest_handler;
static int handlers_lock;

int pthread_atfork(void (*prepare)(void), void (*parent)(void), void (*child)(void)) {
  struct fork_handler *handler = malloc(sizeof *handler);
  if (!handler) return ENOMEM;
  HOLD_LOCK(&handlers_lock);
  *handler = (struct fork_handler){prepare, parent, child, newest_handler, NULL};
  if (newest_handler) newest_handler->newer = handler;
  newest_handler = handler;
  return 0;
}

/* Holds the library's locks across the fork, so that the child gets its structures whole. */
static long fork_under_locks(void) {
  struct thread *self = thread_self();
  __lock(&__open_streams_lock);
  __lock(&__thread_list_lock);
  if (__process.heap_before_fork) __process.heap_before_fork();
  uint64_t mask = __block_all_signals();
  long child = KERNEL(clone, SIGCHLD);
  if (child == 0) {
    self->id = KERNEL(set_tid_address, &self->is_running);
    self->previous = self->next = self;
    __streams_after_fork();
  }
  if (__process.heap_after_fork) __process.heap_after_fork(child == 0);
  __unlock(&__thread_list_lock);
  __unlock(&__open_streams_lock);
  __restore_signals(mask);
  return child;
}

pid_t fork(void) {
  HOLD_LOCK(&handlers_lock);
  struct fork_handler *oldest = NULL;
  for (struct fork_handler *handler = newest_handler; handler; handler = handler->older) {
    if (handler->prepare) handler->prepare();
    oldest = handler;
  }
  long child = fork_under_locks();
  for (struct fork_handler *handler = oldest; handler; handler = handler->newer) {
    void (*resume)(void) = child == 0 ? handler->child : handler->parent;
    if (resume) resume();
  }
  return __syscall_result(child);
}

pid_t wait4(pid_t child, int *status, int options, struct rusage *usage) {
  return BLOCKING_SYSCALL(wait4, child, status, options, usage);
}

pid_t wait3(int *status, int options, struct rusage *usage) {
  return wait4(-1, status, options, usage);
}

pid_t waitpid(pid_t child, int *status, int options) {
  return wait4(child, status, options, NULL);
}

pid_t wait(int *status) {
  return wait4(-1, status, 0, NULL);
}

int waitid(idtype_t type, id_t id, siginfo_t *information, int options) {
  return BLOCKING_SYSCALL(waitid, type, id, information, options);
}

int daemon(int keeps_folder, int keeps_streams) {
  pid_t child = fork();
  if (child > 0) _exit(0);
  if (child < 0 || setsid() < 0 || (!keeps_folder && chdir("/") != 0)) return -1;
  if (keeps_streams) return 0;
  int null = open("/dev/null", O_RDWR);
  if (null < 0) return -1;
  for (int descriptor = 0; descriptor <= STDERR_FILENO; descriptor++) dup2(null, descriptor);
  return null > STDERR_FILENO ? close(null) : 0;
}
