/* Running commands through the shell: system and popen. */
#include "internal/syscall.h"
#include "stdio/stream.h"
#include <fcntl.h>
#include <paths.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static int spawn_shell(pid_t *child, const char *command, const posix_spawn_file_actions_t *actions,
                       const posix_spawnattr_t *attributes) {
  return posix_spawn(child, _PATH_BSHELL, actions, attributes,
                     (char *[]){"sh", "-c", (char *)command, NULL}, environ);
}

static int await_status(pid_t child) {
  int status;
  return TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) < 0 ? -1 : status;
}

/* While any call of system waits, the terminal's signals are for the command alone. */
static void ignore_interrupts(bool is_starting, sigset_t *child_defaults) {
  static const int numbers[] = {SIGINT, SIGQUIT};
  static struct sigaction saved[LENGTH_OF(numbers)];
  static int callers, lock;
  HOLD_LOCK(&lock);
  bool is_only_caller = (is_starting ? callers++ : --callers) == 0;
  for (size_t index = 0; index < LENGTH_OF(numbers); index++) {
    if (is_only_caller && is_starting)
      sigaction(numbers[index], &(struct sigaction){.sa_handler = SIG_IGN}, &saved[index]);
    if (is_only_caller && !is_starting) sigaction(numbers[index], &saved[index], NULL);
    if (saved[index].sa_handler != SIG_IGN) sigaddset(child_defaults, numbers[index]);
  }
}

int system(const char *command) {
  if (!command) return access(_PATH_BSHELL, X_OK) == 0;
  posix_spawnattr_t attributes = {.__flags = POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK};
  sigset_t child_signal = {0};
  sigaddset(&child_signal, SIGCHLD);
  ignore_interrupts(true, &attributes.__defaults);
  sigprocmask(SIG_BLOCK, &child_signal, &attributes.__mask);
  pid_t child;
  int error = spawn_shell(&child, command, NULL, &attributes);
  int status = error ? 127 << 8 : await_status(child);
  ignore_interrupts(false, &attributes.__defaults);
  sigprocmask(SIG_SETMASK, &attributes.__mask, NULL);
  if (error) errno = error;
  return status;
}

static int spawn_on_pipe(FILE *stream, const char *command, int far_end, int standard_descriptor) {
  posix_spawn_file_actions_t actions = {0};
  int error = 0;
  HOLD_LOCK(&__open_streams_lock);
  for (FILE *other = __open_streams; other; other = other->next) {
    if (other->child && !error)
      error = posix_spawn_file_actions_addclose(&actions, other->descriptor);
  }
  if (!error) error = posix_spawn_file_actions_adddup2(&actions, far_end, standard_descriptor);
  if (!error) error = spawn_shell(&stream->child, command, &actions, NULL);
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

FILE *popen(const char *command, const char *mode) {
  if (*mode != 'r' && *mode != 'w') return FAIL_NULL(EINVAL);
  int ends[2], near = *mode == 'w';
  if (pipe2(ends, O_CLOEXEC) != 0) return NULL;
  FILE *stream = fdopen(ends[near], near ? "w" : "r");
  int error = stream ? spawn_on_pipe(stream, command, ends[!near], !near) : errno;
  KERNEL(close, ends[!near]);
  if (!error && !strchr(mode, 'e')) fcntl(ends[near], F_SETFD, 0);
  if (!error) return stream;
  if (stream)
    fclose(stream);
  else
    KERNEL(close, ends[near]);
  return FAIL_NULL(error);
}

int pclose(FILE *stream) {
  pid_t child = stream->child;
  fclose(stream);
  return child ? await_status(child) : FAIL(ECHILD);
}
