/* The state that every program has. */
#include "internal/start.h"
#include "internal/syscall.h"
#include "internal/thread.h"
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>

#ifdef __wasi__
/* These are ready without any start-up code. */
struct process __process = {.page_size = WASM_PAGE_SIZE, .heap_key = 0x9e3779b97f4a7c15};
struct thread __only_thread = {.id = WASI_PROCESS_ID};
uintptr_t __stack_chk_guard = 0xff0a0d00;
#else
struct process __process;
uintptr_t __stack_chk_guard;
#endif

char **environ;
ALIAS(__environ, environ);
char *program_invocation_name, *program_invocation_short_name;
ALIAS(__progname, program_invocation_short_name);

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
