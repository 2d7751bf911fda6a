/* The attributes that threads are created with, and those of running ones. */
#include "internal/syscall.h"
#include "internal/thread.h"
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/resource.h>
#include <unistd.h>

enum { DEFAULT_STACK_SIZE = 8 << 20, NAME_SIZE = 16 };

/* New threads get as much stack as the first one may have. */
static size_t stack_limit(void) {
  struct rlimit limit;
  if (getrlimit(RLIMIT_STACK, &limit) != 0 || limit.rlim_cur > INT_MAX) return DEFAULT_STACK_SIZE;
  return MAX(limit.rlim_cur, PTHREAD_STACK_MIN);
}

int pthread_attr_init(pthread_attr_t *attributes) {
  *attributes =
      (pthread_attr_t){.__stack_size = stack_limit(), .__guard_size = __process.page_size};
  return 0;
}

int pthread_attr_destroy(pthread_attr_t *attributes) {
  return 0;
}

static int set_switch(int *setting, int value) {
  if (value != 0 && value != 1) return EINVAL;
  *setting = value;
  return 0;
}

int pthread_attr_setdetachstate(pthread_attr_t *attributes, int state) {
  return set_switch(&attributes->__detach_state, state);
}

int pthread_attr_getdetachstate(const pthread_attr_t *attributes, int *state) {
  *state = attributes->__detach_state;
  return 0;
}

int pthread_attr_setinheritsched(pthread_attr_t *attributes, int inherit) {
  return set_switch(&attributes->__inherit, inherit);
}

int pthread_attr_getinheritsched(const pthread_attr_t *attributes, int *inherit) {
  *inherit = attributes->__inherit;
  return 0;
}

int pthread_attr_setstack(pthread_attr_t *attributes, void *stack, size_t size) {
  if (size < PTHREAD_STACK_MIN) return EINVAL;
  attributes->__stack = stack;
  attributes->__stack_size = size;
  return 0;
}

int pthread_attr_getstack(const pthread_attr_t *attributes, void **stack, size_t *size) {
  *stack = attributes->__stack;
  *size = attributes->__stack_size;
  return 0;
}

int pthread_attr_setstacksize(pthread_attr_t *attributes, size_t size) {
  return pthread_attr_setstack(attributes, NULL, size);
}

int pthread_attr_getstacksize(const pthread_attr_t *attributes, size_t *size) {
  *size = attributes->__stack_size;
  return 0;
}

int pthread_attr_setguardsize(pthread_attr_t *attributes, size_t size) {
  attributes->__guard_size = size;
  return 0;
}

int pthread_attr_getguardsize(const pthread_attr_t *attributes, size_t *size) {
  *size = attributes->__guard_size;
  return 0;
}

int pthread_attr_setscope(pthread_attr_t *attributes, int scope) {
  return scope == PTHREAD_SCOPE_SYSTEM ? 0 : scope == PTHREAD_SCOPE_PROCESS ? ENOTSUP : EINVAL;
}

int pthread_attr_getscope(const pthread_attr_t *attributes, int *scope) {
  *scope = PTHREAD_SCOPE_SYSTEM;
  return 0;
}

int pthread_attr_setschedpolicy(pthread_attr_t *attributes, int policy) {
  attributes->__policy = policy;
  return 0;
}

int pthread_attr_getschedpolicy(const pthread_attr_t *attributes, int *policy) {
  *policy = attributes->__policy;
  return 0;
}

int pthread_attr_setschedparam(pthread_attr_t *attributes, const struct sched_param *parameters) {
  attributes->__priority = parameters->sched_priority;
  return 0;
}

int pthread_attr_getschedparam(const pthread_attr_t *attributes, struct sched_param *parameters) {
  parameters->sched_priority = attributes->__priority;
  return 0;
}

int pthread_getattr_np(pthread_t handle, pthread_attr_t *attributes) {
  const struct thread *thread = (struct thread *)handle;
  *attributes = (pthread_attr_t){.__stack = thread->stack,
                                 .__stack_size = thread->stack_size,
                                 .__guard_size = thread->guard_size,
                                 .__detach_state = thread->join_state == PTHREAD_CREATE_DETACHED};
  if (thread->stack) return 0;
  /* The executable's name is the last thing on the first thread's stack. */
  const char *name = (const char *)getauxval(AT_EXECFN);
  attributes->__stack_size = stack_limit();
  attributes->__stack = (char *)align_up((uintptr_t)name + strlen(name), __process.page_size) -
                        attributes->__stack_size;
  return 0;
}

static int id_of(pthread_t handle) {
  return ((struct thread *)handle)->id;
}

static int open_name(pthread_t handle, int access) {
  char path[48];
  snprintf(path, sizeof path, "/proc/self/task/%d/comm", id_of(handle));
  return KERNEL(openat, AT_FDCWD, path, access | O_CLOEXEC, NULL);
}

int pthread_setname_np(pthread_t handle, const char *name) {
  if (strlen(name) >= NAME_SIZE) return ERANGE;
  int file = open_name(handle, O_WRONLY);
  if (file < 0) return -file;
  long written = KERNEL(write, file, name, strlen(name));
  KERNEL(close, file);
  return written < 0 ? -written : 0;
}

int pthread_getname_np(pthread_t handle, char *name, size_t size) {
  if (size < NAME_SIZE) return ERANGE;
  int file = open_name(handle, O_RDONLY);
  if (file < 0) return -file;
  long length = KERNEL(read, file, name, size);
  KERNEL(close, file);
  if (length > 0) name[length - 1] = 0;
  return length < 0 ? -length : 0;
}

/* The kernel's encoding of a thread's processor-time clock. */
int pthread_getcpuclockid(pthread_t handle, clockid_t *clock) {
  *clock = ~id_of(handle) * 8 + 6;
  return 0;
}

int pthread_setschedparam(pthread_t handle, int policy, const struct sched_param *parameters) {
  return -KERNEL(sched_setscheduler, id_of(handle), policy, parameters);
}

int pthread_getschedparam(pthread_t handle, int *policy, struct sched_param *parameters) {
  *policy = KERNEL(sched_getscheduler, id_of(handle));
  return -KERNEL(sched_getparam, id_of(handle), parameters);
}

int pthread_setaffinity_np(pthread_t handle, size_t size, const cpu_set_t *set) {
  return -KERNEL(sched_setaffinity, id_of(handle), size, set);
}

int pthread_getaffinity_np(pthread_t handle, size_t size, cpu_set_t *set) {
  return sched_getaffinity(id_of(handle), size, set) ? errno : 0;
}
