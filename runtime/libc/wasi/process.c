/* The calls about the process and the machine. There is one process, one user and one processor. */
#include "internal/syscall.h"
#include "wasi/imports.h"
#include <string.h>
#include <sys/resource.h>
#include <sys/sysinfo.h>
#include <sys/utsname.h>

extern char __stack_low[], __stack_high[];

long __system_exit_group(int status) {
  __wasi_proc_exit(status & 0xff);
}

long __system_getpid(void) {
  return WASI_PROCESS_ID;
}

long __system_getuid(void) {
  return WASI_USER_ID;
}

ALIAS(__system_gettid, __system_getpid);
ALIAS(__system_geteuid, __system_getuid);
ALIAS(__system_getgid, __system_getuid);
ALIAS(__system_getegid, __system_getuid);

/* Browsers give no more than 64 KiB at once. */
long __system_getrandom(void *buffer, size_t size, unsigned flags) {
  size = MIN(size, 64 << 10);
  return WASI(random_get, buffer, size) ?: (long)size;
}

long __system_uname(struct utsname *names) {
  memset(names, 0, sizeof *names);
  strcpy(names->sysname, "wasi");
  strcpy(names->nodename, "localhost");
  strcpy(names->release, "preview1");
  strcpy(names->machine, "wasm32");
  return 0;
}

long __system_sysinfo(struct sysinfo *information) {
  unsigned long total = (1ULL << 32) / WASM_PAGE_SIZE;
  *information = (struct sysinfo){.totalram = total,
                                  .freeram = total - __builtin_wasm_memory_size(0),
                                  .procs = 1,
                                  .mem_unit = WASM_PAGE_SIZE};
  return 0;
}

long __system_prlimit64(__pid_t process, int resource, const struct rlimit *limit,
                        struct rlimit *previous) {
  if (limit) return -EPERM;
  rlim_t value = resource == RLIMIT_STACK    ? (rlim_t)(__stack_high - __stack_low)
                 : resource == RLIMIT_NOFILE ? 1024
                                             : RLIM_INFINITY;
  if (previous) *previous = (struct rlimit){value, value};
  return 0;
}

long __system_sched_getaffinity(__pid_t process, size_t size, void *set) {
  if (size == 0) return -EINVAL;
  return *(char *)set = 1;
}
