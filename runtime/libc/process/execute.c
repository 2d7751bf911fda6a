/* Running programs: the exec family and posix_spawn. */
#include "internal/syscall.h"
#include "internal/thread.h"
#include "internal/variadic.h"
#include <fcntl.h>
#include <limits.h>
#include <paths.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

typedef int executor(const char *file, char *const arguments[], char *const environment[]);

int execve(const char *path, char *const arguments[], char *const environment[]) {
  return SYSCALL(execve, path, arguments, environment);
}

int fexecve(int file, char *const arguments[], char *const environment[]) {
  return SYSCALL(execveat, file, "", arguments, environment, AT_EMPTY_PATH);
}

/* A file that the kernel cannot run is taken for a shell script. */
static int execute_or_interpret(const char *path, char *const arguments[],
                                char *const environment[]) {
  execve(path, arguments, environment);
  if (errno != ENOEXEC) return -1;
  size_t count = 0;
  while (arguments[count]) count++;
  char *shell_arguments[count + 3];
  shell_arguments[0] = _PATH_BSHELL;
  shell_arguments[1] = (char *)path;
  shell_arguments[2] = NULL;
  memcpy(shell_arguments + 2, arguments + 1, count * sizeof *arguments);
  return execve(_PATH_BSHELL, shell_arguments, environment);
}

static int search_path(executor *execute, const char *file, char *const arguments[],
                       char *const environment[]) {
  if (!*file) return FAIL(ENOENT);
  if (strchr(file, '/')) return execute(file, arguments, environment);
  if (strlen(file) > NAME_MAX) return FAIL(ENAMETOOLONG);
  const char *folders = getenv("PATH");
  int error = ENOENT;
  for (const char *folder = folders ? folders : _PATH_DEFPATH, *end;; folder = end + 1) {
    end = strchrnul(folder, ':');
    if (end - folder < PATH_MAX) {
      char path[PATH_MAX + NAME_MAX + 2];
      strcpy(stpcpy(mempcpy(path, folder, end - folder), end > folder ? "/" : ""), file);
      execute(path, arguments, environment);
      if (errno == EACCES)
        error = EACCES;
      else if (errno != ENOENT && errno != ENOTDIR)
        return -1;
    }
    if (!*end) return FAIL(error);
  }
}

int execvpe(const char *file, char *const arguments[], char *const environment[]) {
  return search_path(execute_or_interpret, file, arguments, environment);
}

int execv(const char *path, char *const arguments[]) {
  return execve(path, arguments, environ);
}

int execvp(const char *file, char *const arguments[]) {
  return execvpe(file, arguments, environ);
}

static int execute_list(executor *execute, bool has_environment, const char *file,
                        const char *first, va_list list) {
  va_list counted;
  va_copy(counted, list);
  size_t count = 1;
  for (const char *argument = first; argument; argument = va_arg(counted, char *)) count++;
  va_end(counted);
  char *arguments[count];
  for (size_t index = 0; index < count; index++)
    arguments[index] = index ? va_arg(list, char *) : (char *)first;
  return execute(file, arguments, has_environment ? va_arg(list, char **) : environ);
}

int execl(const char *path, const char *first, ...) {
  RETURN_WITH_LIST(first, execute_list(execve, false, path, first, list));
}

int execle(const char *path, const char *first, ...) {
  RETURN_WITH_LIST(first, execute_list(execve, true, path, first, list));
}

int execlp(const char *file, const char *first, ...) {
  RETURN_WITH_LIST(first, execute_list(execvpe, false, file, first, list));
}

struct __spawn_action {
  enum { OPEN, CLOSE, DUPLICATE, ENTER_PATH, ENTER_DESCRIPTOR } kind;

  int descriptor, source, flags;
  mode_t mode;
  struct __spawn_action *next;
  char *path;
};

static int add_action(posix_spawn_file_actions_t *actions, struct __spawn_action action,
                      const char *path) {
  if (action.descriptor < 0 || action.source < 0) return EBADF;
  struct __spawn_action *copy = malloc(sizeof action + strlen(path) + 1);
  if (!copy) return ENOMEM;
  *copy = action;
  copy->path = strcpy((char *)(copy + 1), path);
  *(actions->__last ? &actions->__last->next : &actions->__first) = copy;
  actions->__last = copy;
  return 0;
}

int posix_spawn_file_actions_init(posix_spawn_file_actions_t *actions) {
  actions->__first = actions->__last = NULL;
  return 0;
}

int posix_spawn_file_actions_destroy(posix_spawn_file_actions_t *actions) {
  for (struct __spawn_action *action = actions->__first, *next; action; action = next) {
    next = action->next;
    free(action);
  }
  return 0;
}

int posix_spawn_file_actions_addopen(posix_spawn_file_actions_t *actions, int descriptor,
                                     const char *path, int flags, mode_t mode) {
  return add_action(actions,
                    (struct __spawn_action){OPEN, descriptor, .flags = flags, .mode = mode}, path);
}

int posix_spawn_file_actions_addclose(posix_spawn_file_actions_t *actions, int descriptor) {
  return add_action(actions, (struct __spawn_action){CLOSE, .descriptor = descriptor}, "");
}

int posix_spawn_file_actions_adddup2(posix_spawn_file_actions_t *actions, int source,
                                     int descriptor) {
  return add_action(actions, (struct __spawn_action){DUPLICATE, descriptor, .source = source}, "");
}

int posix_spawn_file_actions_addchdir_np(posix_spawn_file_actions_t *actions, const char *path) {
  return add_action(actions, (struct __spawn_action){.kind = ENTER_PATH}, path);
}

int posix_spawn_file_actions_addfchdir_np(posix_spawn_file_actions_t *actions, int descriptor) {
  return add_action(actions, (struct __spawn_action){ENTER_DESCRIPTOR, .descriptor = descriptor},
                    "");
}

int posix_spawnattr_init(posix_spawnattr_t *attributes) {
  *attributes = (posix_spawnattr_t){0};
  return 0;
}

int posix_spawnattr_destroy(posix_spawnattr_t *attributes) {
  return 0;
}

int posix_spawnattr_getflags(const posix_spawnattr_t *attributes, short *flags) {
  *flags = attributes->__flags;
  return 0;
}

int posix_spawnattr_setflags(posix_spawnattr_t *attributes, short flags) {
  attributes->__flags = flags;
  return 0;
}

int posix_spawnattr_getpgroup(const posix_spawnattr_t *attributes, pid_t *group) {
  *group = attributes->__group;
  return 0;
}

int posix_spawnattr_setpgroup(posix_spawnattr_t *attributes, pid_t group) {
  attributes->__group = group;
  return 0;
}

int posix_spawnattr_getsigdefault(const posix_spawnattr_t *attributes, sigset_t *set) {
  *set = attributes->__defaults;
  return 0;
}

int posix_spawnattr_setsigdefault(posix_spawnattr_t *attributes, const sigset_t *set) {
  attributes->__defaults = *set;
  return 0;
}

int posix_spawnattr_getsigmask(const posix_spawnattr_t *attributes, sigset_t *set) {
  *set = attributes->__mask;
  return 0;
}

int posix_spawnattr_setsigmask(posix_spawnattr_t *attributes, const sigset_t *set) {
  attributes->__mask = *set;
  return 0;
}

/* The child borrows the parent's memory until it executes, and reports a failure through it. */
struct spawn {
  const char *file;
  bool searches;
  const posix_spawn_file_actions_t *actions;
  const posix_spawnattr_t *attributes;
  char *const *arguments, *const *environment;
  uint64_t mask;
  int error;
};

static int perform(const struct __spawn_action *action) {
  switch (action->kind) {
  case CLOSE: KERNEL(close, action->descriptor); return 0;
  case DUPLICATE:
    return action->source == action->descriptor ? fcntl(action->source, F_SETFD, 0)
                                                : dup2(action->source, action->descriptor);
  case ENTER_PATH: return chdir(action->path);
  case ENTER_DESCRIPTOR: return fchdir(action->descriptor);
  default: {
    int opened = SYSCALL(openat, AT_FDCWD, action->path, action->flags, action->mode);
    if (opened < 0 || opened == action->descriptor) return opened;
    return dup2(opened, action->descriptor) < 0 ? -1 : SYSCALL(close, opened);
  }
  }
}

static bool prepare_child(const struct spawn *spawn) {
  const posix_spawnattr_t *attributes = spawn->attributes;
  int flags = attributes->__flags;
  /* No handler of the parent's may run in the borrowed memory. */
  for (int number = 1; number < _NSIG; number++) {
    struct sigaction action;
    if (__set_signal_action(number, NULL, &action) != 0 || action.sa_handler == SIG_DFL) continue;
    bool is_listed = flags & POSIX_SPAWN_SETSIGDEF && sigismember(&attributes->__defaults, number);
    if (is_listed || action.sa_handler != SIG_IGN)
      __set_signal_action(number, &(struct sigaction){0}, NULL);
  }
  if (flags & POSIX_SPAWN_SETSID && setsid() < 0) return false;
  if (flags & POSIX_SPAWN_SETPGROUP && setpgid(0, attributes->__group) < 0) return false;
  if (flags & POSIX_SPAWN_RESETIDS &&
      (SYSCALL(setresgid, -1, getgid(), -1) || SYSCALL(setresuid, -1, getuid(), -1)))
    return false;
  for (const struct __spawn_action *action = spawn->actions ? spawn->actions->__first : NULL;
       action; action = action->next) {
    if (perform(action) < 0) return false;
  }
  if (flags & POSIX_SPAWN_SETSIGMASK)
    sigprocmask(SIG_SETMASK, &attributes->__mask, NULL);
  else
    __restore_signals(spawn->mask);
  return true;
}

static int run_child(void *argument) {
  struct spawn *spawn = argument;
  if (prepare_child(spawn)) {
    if (spawn->searches)
      search_path(execve, spawn->file, spawn->arguments, spawn->environment);
    else
      execve(spawn->file, spawn->arguments, spawn->environment);
  }
  spawn->error = errno;
  return 127;
}

static int start(pid_t *result, struct spawn *spawn) {
  static const posix_spawnattr_t defaults;
  char stack[2 * PATH_MAX];
  if (!spawn->attributes) spawn->attributes = &defaults;
  int saved_errno = errno;
  spawn->mask = __block_all_signals();
  long child = __cpu_clone(run_child, stack + sizeof stack, CLONE_VM | CLONE_VFORK | SIGCHLD, spawn,
                           NULL, NULL, NULL);
  if (spawn->error) KERNEL(wait4, child);
  __restore_signals(spawn->mask);
  errno = saved_errno;
  if (child < 0) return -child;
  if (result && !spawn->error) *result = child;
  return spawn->error;
}

int posix_spawn(pid_t *child, const char *path, const posix_spawn_file_actions_t *actions,
                const posix_spawnattr_t *attributes, char *const arguments[],
                char *const environment[]) {
  return start(child,
               &(struct spawn){path, false, actions, attributes, arguments, environment, 0, 0});
}

int posix_spawnp(pid_t *child, const char *file, const posix_spawn_file_actions_t *actions,
                 const posix_spawnattr_t *attributes, char *const arguments[],
                 char *const environment[]) {
  return start(child,
               &(struct spawn){file, true, actions, attributes, arguments, environment, 0, 0});
}
