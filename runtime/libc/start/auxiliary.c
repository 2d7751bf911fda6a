/* What Linux tells a new process. */
#include "internal/start.h"
#include "internal/syscall.h"
#include <sys/auxv.h>
#include <unistd.h>

void __process_initialize(uintptr_t *stack) {
  char **arguments = (char **)stack + 1;
  char **entry = environ = arguments + stack[0] + 1;
  while (*entry) entry++;
  __process.auxiliary_vector = (uintptr_t *)(entry + 1);
  for (uintptr_t *pair = __process.auxiliary_vector; pair[0] != AT_NULL; pair += 2) {
    if (pair[0] == AT_PAGESZ) __process.page_size = pair[1];
    if (pair[0] == AT_SECURE) __process.is_secure = pair[1];
    if (pair[0] != AT_RANDOM) continue;
    uint64_t random[2];
    __builtin_memcpy(random, (const void *)pair[1], sizeof random);
    /* The zero byte stops string functions from reading or rewriting the canary. */
    __stack_chk_guard = random[0] << 8;
    __process.heap_key = random[1];
  }
  name_program(arguments[0]);
  cpu_detect_features();
}

unsigned long getauxval(unsigned long type) {
  for (uintptr_t *pair = __process.auxiliary_vector; pair[0] != AT_NULL; pair += 2) {
    if (pair[0] == type) return pair[1];
  }
  errno = ENOENT;
  return 0;
}
