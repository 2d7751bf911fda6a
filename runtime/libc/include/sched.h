#ifndef _SCHED_H
#define _SCHED_H

#include <bits/timespec.h>

typedef __pid_t pid_t;

struct sched_param {
  int sched_priority;
};

typedef struct {
  unsigned long __bits[128 / sizeof(long)];
} cpu_set_t;

#define SCHED_OTHER 0
#define SCHED_FIFO 1
#define SCHED_RR 2
#define SCHED_BATCH 3
#define SCHED_IDLE 5

int sched_yield(void);
int sched_get_priority_min(int);
int sched_get_priority_max(int);
int sched_getparam(pid_t, struct sched_param *);
int sched_setparam(pid_t, const struct sched_param *);
int sched_getscheduler(pid_t);
int sched_setscheduler(pid_t, int, const struct sched_param *);

#ifdef __USE_GNU
#define CLONE_VM 0x100
#define CLONE_FS 0x200
#define CLONE_FILES 0x400
#define CLONE_SIGHAND 0x800
#define CLONE_PIDFD 0x1000
#define CLONE_PTRACE 0x2000
#define CLONE_VFORK 0x4000
#define CLONE_PARENT 0x8000
#define CLONE_THREAD 0x10000
#define CLONE_NEWNS 0x20000
#define CLONE_SYSVSEM 0x40000
#define CLONE_SETTLS 0x80000
#define CLONE_PARENT_SETTID 0x100000
#define CLONE_CHILD_CLEARTID 0x200000
#define CLONE_DETACHED 0x400000
#define CLONE_UNTRACED 0x800000
#define CLONE_CHILD_SETTID 0x1000000
#define CLONE_NEWCGROUP 0x2000000
#define CLONE_NEWUTS 0x4000000
#define CLONE_NEWIPC 0x8000000
#define CLONE_NEWUSER 0x10000000
#define CLONE_NEWPID 0x20000000
#define CLONE_NEWNET 0x40000000
#define CLONE_IO 0x80000000
#define CLONE_NEWTIME 0x80

#define CPU_SETSIZE 1024
#define __CPU_WORD(cpu, set) ((set)->__bits[(cpu) / (8 * sizeof(long))])
#define __CPU_BIT(cpu) (1UL << (cpu) % (8 * sizeof(long)))
#define CPU_ZERO(set) ((void)__builtin_memset(set, 0, sizeof(cpu_set_t)))
#define CPU_SET(cpu, set) \
  ((void)((size_t)(cpu) < CPU_SETSIZE && (__CPU_WORD(cpu, set) |= __CPU_BIT(cpu))))
#define CPU_CLR(cpu, set) \
  ((void)((size_t)(cpu) < CPU_SETSIZE && (__CPU_WORD(cpu, set) &= ~__CPU_BIT(cpu))))
#define CPU_ISSET(cpu, set) ((size_t)(cpu) < CPU_SETSIZE && (__CPU_WORD(cpu, set) & __CPU_BIT(cpu)))
#define CPU_COUNT(set) __sched_cpucount(sizeof(cpu_set_t), set)

int sched_getaffinity(pid_t, size_t, cpu_set_t *);
int sched_setaffinity(pid_t, size_t, const cpu_set_t *);
int sched_getcpu(void);
int __sched_cpucount(size_t, const cpu_set_t *);
int unshare(int);
int setns(int, int);
#endif

#endif
