/* Process, group and user ids. */
#include "internal/syscall.h"
#include <grp.h>
#include <unistd.h>

pid_t getpid(void) {
  return KERNEL(getpid);
}

pid_t getppid(void) {
  return KERNEL(getppid);
}

pid_t gettid(void) {
  return KERNEL(gettid);
}

pid_t getpgid(pid_t process) {
  return SYSCALL(getpgid, process);
}

pid_t getpgrp(void) {
  return getpgid(0);
}

int setpgid(pid_t process, pid_t group) {
  return SYSCALL(setpgid, process, group);
}

int setpgrp(void) {
  return setpgid(0, 0);
}

pid_t getsid(pid_t process) {
  return SYSCALL(getsid, process);
}

pid_t setsid(void) {
  return SYSCALL(setsid);
}

uid_t getuid(void) {
  return KERNEL(getuid);
}

uid_t geteuid(void) {
  return KERNEL(geteuid);
}

gid_t getgid(void) {
  return KERNEL(getgid);
}

gid_t getegid(void) {
  return KERNEL(getegid);
}

int getgroups(int capacity, gid_t *groups) {
  return SYSCALL(getgroups, capacity, groups);
}

int getresuid(uid_t *real, uid_t *effective, uid_t *saved) {
  return SYSCALL(getresuid, real, effective, saved);
}

int getresgid(gid_t *real, gid_t *effective, gid_t *saved) {
  return SYSCALL(getresgid, real, effective, saved);
}
