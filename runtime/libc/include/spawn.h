#ifndef _SPAWN_H
#define _SPAWN_H

#include <sched.h>
#include <signal.h>
#include <sys/types.h>

typedef __sigset_t sigset_t;

typedef struct {
  short __flags;
  pid_t __group;
  sigset_t __defaults, __mask;
} posix_spawnattr_t;

typedef struct {
  struct __spawn_action *__first, *__last;
} posix_spawn_file_actions_t;

#define POSIX_SPAWN_RESETIDS 0x1
#define POSIX_SPAWN_SETPGROUP 0x2
#define POSIX_SPAWN_SETSIGDEF 0x4
#define POSIX_SPAWN_SETSIGMASK 0x8
#define POSIX_SPAWN_USEVFORK 0x40
#define POSIX_SPAWN_SETSID 0x80

#endif
