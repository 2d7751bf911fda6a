/* What the kernel tells a new process, and the state that every program has. */
#include "internal/start.h"
#include "internal/syscall.h"
#include "internal/thread.h"
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/uio.h>

struct process __process;
char **environ;
ALIAS(__environ, environ);
char *program_invocation_name, *program_invocation_short_name;
ALIAS(__progname, program_invocation_short_name);

void __process_initialize(uintptr_t *stack) {
  char **arguments = (char **)stack + 1;
  char **entry = environ = arguments + stack[0] + 1;
  while (*entry) entry++;
  __process.auxiliary_vector = (uintptr_t *)(entry + 1);
  for (uintptr_t *pair = __process.auxiliary_vector; pair[0] != AT_NULL; pair += 2) {
    if (pair[0] == AT_PAGESZ) __process.page_size = pair[1];
    if (pair[0] == AT_SECURE) __process.is_secure = pair[1];
    /* The zero byte stops string functions from reading or rewriting the canary. */
    if (pair[0] == AT_RANDOM) __process.stack_canary = *(uintptr_t *)pair[1] << 8;
  }
  char *name = arguments[0] ? arguments[0] : "";
  program_invocation_name = program_invocation_short_name = name;
  while (*name) {
    if (*name++ == '/') program_invocation_short_name = name;
  }
  __cpu_detect_features();
}

unsigned long getauxval(unsigned long type) {
  for (uintptr_t *pair = __process.auxiliary_vector; pair[0] != AT_NULL; pair += 2) {
    if (pair[0] == type) return pair[1];
  }
  errno = ENOENT;
  return 0;
}

int *__errno_location(void) {
  return &thread_self()->error_number;
}

long __syscall_result(long result) {
  return is_kernel_error(result) ? FAIL(-result) : result;
}

void __die(const char *message) {
  struct iovec parts[] = {{(char *)message, strlen(message)}, {"\n", 1}};
  KERNEL(writev, 2, parts, 2);
  abort();
}

_Noreturn void __stack_chk_fail(void) {
  __die("*** stack smashing detected ***: terminated");
}
