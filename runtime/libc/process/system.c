/* Limits, scheduling, and facts about the machine. */
#include "internal/syscall.h"
#include <limits.h>
#include <paths.h>
#include <sched.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <sys/sysinfo.h>
#include <sys/utsname.h>
#include <unistd.h>

#ifdef __linux__
long syscall(long number, ...) {
  long arguments[6];
  va_list list;
  va_start(list, number);
  for (int index = 0; index < 6; index++) arguments[index] = va_arg(list, long);
  va_end(list);
  return __syscall_result(cpu_syscall(number, arguments[0], arguments[1], arguments[2],
                                      arguments[3], arguments[4], arguments[5]));
}
#endif

int prctl(int option, ...) {
  long arguments[4];
  va_list list;
  va_start(list, option);
  for (int index = 0; index < 4; index++) arguments[index] = va_arg(list, long);
  va_end(list);
  return SYSCALL(prctl, option, arguments[0], arguments[1], arguments[2], arguments[3]);
}

int prlimit(pid_t process, int resource, const struct rlimit *limit, struct rlimit *previous) {
  return SYSCALL(prlimit64, process, resource, limit, previous);
}

int getrlimit(int resource, struct rlimit *limit) {
  return prlimit(0, resource, NULL, limit);
}

int setrlimit(int resource, const struct rlimit *limit) {
  return prlimit(0, resource, limit, NULL);
}

int getrusage(int who, struct rusage *usage) {
  return SYSCALL(getrusage, who, usage);
}

int getpriority(int which, id_t who) {
  int inverted = SYSCALL(getpriority, which, who);
  return inverted < 0 ? -1 : NZERO - inverted;
}

int setpriority(int which, id_t who, int priority) {
  return SYSCALL(setpriority, which, who, priority);
}

int nice(int increment) {
  int wanted = getpriority(PRIO_PROCESS, 0) + MAX(MIN(increment, 2 * NZERO), -2 * NZERO);
  return setpriority(PRIO_PROCESS, 0, wanted) ? FAIL(EPERM) : getpriority(PRIO_PROCESS, 0);
}

int sched_yield(void) {
  return SYSCALL(sched_yield);
}

int sched_get_priority_min(int policy) {
  return SYSCALL(sched_get_priority_min, policy);
}

int sched_get_priority_max(int policy) {
  return SYSCALL(sched_get_priority_max, policy);
}

int sched_getparam(pid_t process, struct sched_param *parameters) {
  return SYSCALL(sched_getparam, process, parameters);
}

int sched_setparam(pid_t process, const struct sched_param *parameters) {
  return SYSCALL(sched_setparam, process, parameters);
}

int sched_getscheduler(pid_t process) {
  return SYSCALL(sched_getscheduler, process);
}

int sched_setscheduler(pid_t process, int policy, const struct sched_param *parameters) {
  return SYSCALL(sched_setscheduler, process, policy, parameters);
}

int sched_setaffinity(pid_t process, size_t size, const cpu_set_t *set) {
  return SYSCALL(sched_setaffinity, process, size, set);
}

int sched_getaffinity(pid_t process, size_t size, cpu_set_t *set) {
  memset(set, 0, size);
  return SYSCALL(sched_getaffinity, process, size, set) < 0 ? -1 : 0;
}

int sched_getcpu(void) {
  int cpu;
  return SYSCALL(getcpu, &cpu) ? -1 : cpu;
}

int __sched_cpucount(size_t size, const cpu_set_t *set) {
  int count = 0;
  for (size_t index = 0; index < size / sizeof(long); index++)
    count += __builtin_popcountl(set->__bits[index]);
  return count;
}

int unshare(int flags) {
  return SYSCALL(unshare, flags);
}

int setns(int descriptor, int type) {
  return SYSCALL(setns, descriptor, type);
}

int uname(struct utsname *names) {
  return SYSCALL(uname, names);
}

int sysinfo(struct sysinfo *information) {
  return SYSCALL(sysinfo, information);
}

ssize_t getrandom(void *buffer, size_t size, unsigned flags) {
  return BLOCKING_SYSCALL(getrandom, buffer, size, flags);
}

int sethostname(const char *name, size_t length) {
  return SYSCALL(sethostname, name, length);
}

int gethostname(char *name, size_t size) {
  struct utsname names;
  uname(&names);
  return strlcpy(name, names.nodename, size) < size ? 0 : FAIL(ENAMETOOLONG);
}

int getloadavg(double *averages, int count) {
  struct sysinfo information;
  if (sysinfo(&information) != 0) return -1;
  for (int index = 0; index < MIN(count, 3); index++)
    averages[index] = information.loads[index] / (double)(1 << SI_LOAD_SHIFT);
  return MIN(count, 3);
}

/* The processors that this process may run on. */
int get_nprocs(void) {
  cpu_set_t set;
  return sched_getaffinity(0, sizeof set, &set) ? 1 : CPU_COUNT(&set);
}

ALIAS(get_nprocs_conf, get_nprocs);

static long current_limit(int resource) {
  struct rlimit limit;
  return getrlimit(resource, &limit) || limit.rlim_cur > LONG_MAX ? -1 : (long)limit.rlim_cur;
}

int getpagesize(void) {
  return __process.page_size;
}

int getdtablesize(void) {
  return current_limit(RLIMIT_NOFILE);
}

long sysconf(int name) {
  struct sysinfo memory;
  switch (name) {
  case _SC_ARG_MAX: return MAX(current_limit(RLIMIT_STACK) / 4, 128 << 10);
  case _SC_CHILD_MAX: return current_limit(RLIMIT_NPROC);
  case _SC_OPEN_MAX: return current_limit(RLIMIT_NOFILE);
  case _SC_CLK_TCK: return 100;
  case _SC_NGROUPS_MAX: return NGROUPS_MAX;
  case _SC_VERSION:
  case _SC_THREADS:
  case _SC_MONOTONIC_CLOCK: return _POSIX_VERSION;
  case _SC_PAGESIZE: return __process.page_size;
  case _SC_LINE_MAX: return LINE_MAX;
  case _SC_IOV_MAX: return IOV_MAX;
  case _SC_GETGR_R_SIZE_MAX:
  case _SC_GETPW_R_SIZE_MAX: return 1024;
  case _SC_LOGIN_NAME_MAX: return LOGIN_NAME_MAX;
  case _SC_TTY_NAME_MAX: return TTY_NAME_MAX;
  case _SC_HOST_NAME_MAX: return HOST_NAME_MAX;
  case _SC_THREAD_STACK_MIN: return PTHREAD_STACK_MIN;
  case _SC_THREAD_KEYS_MAX: return PTHREAD_KEYS_MAX;
  case _SC_SEM_VALUE_MAX: return SEM_VALUE_MAX;
  case _SC_SYMLOOP_MAX: return 40;
  case _SC_LEVEL1_DCACHE_LINESIZE: return 64;
  case _SC_NPROCESSORS_CONF:
  case _SC_NPROCESSORS_ONLN: return get_nprocs();
  case _SC_PHYS_PAGES:
  case _SC_AVPHYS_PAGES:
    if (sysinfo(&memory) != 0) return -1;
    return (uint64_t)(name == _SC_PHYS_PAGES ? memory.totalram : memory.freeram) * memory.mem_unit /
           __process.page_size;
  default: return FAIL(EINVAL);
  }
}

size_t confstr(int name, char *value, size_t size) {
  if (name == _CS_PATH) return strlcpy(value, _PATH_DEFPATH, size) + 1;
  errno = EINVAL;
  return 0;
}
