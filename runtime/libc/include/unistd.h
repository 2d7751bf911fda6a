#ifndef _UNISTD_H
#define _UNISTD_H

#include <bits/getopt.h>
#include <bits/seek.h>
#include <bits/types.h>

typedef __gid_t gid_t;
typedef __off_t off_t;
typedef __pid_t pid_t;
typedef __socklen_t socklen_t;
typedef __ssize_t ssize_t;
typedef __uid_t uid_t;

typedef unsigned useconds_t;
typedef __INTPTR_TYPE__ intptr_t;

#define _POSIX_VERSION 200809L
#define _POSIX2_VERSION 200809L
#define _XOPEN_VERSION 700

#define _POSIX_JOB_CONTROL 1
#define _POSIX_SAVED_IDS 1
#define _POSIX_PRIORITY_SCHEDULING 200809
#define _POSIX_SYNCHRONIZED_IO 200809
#define _POSIX_FSYNC 200809
#define _POSIX_MAPPED_FILES 200809
#define _POSIX_MEMLOCK 200809
#define _POSIX_MEMORY_PROTECTION 200809
#define _POSIX_VDISABLE 0
#define _POSIX_THREADS 200809
#define _POSIX_THREAD_SAFE_FUNCTIONS 200809
#define _POSIX_THREAD_ATTR_STACKSIZE 200809
#define _POSIX_THREAD_ATTR_STACKADDR 200809
#define _POSIX_SEMAPHORES 200809
#define _POSIX_REALTIME_SIGNALS 200809
#define _POSIX_SHARED_MEMORY_OBJECTS 200809
#define _POSIX_CPUTIME 0
#define _POSIX_THREAD_CPUTIME 0
#define _POSIX_REGEXP 1
#define _POSIX_READER_WRITER_LOCKS 200809
#define _POSIX_SHELL 1
#define _POSIX_TIMEOUTS 200809
#define _POSIX_SPIN_LOCKS 200809
#define _POSIX_SPAWN 200809
#define _POSIX_TIMERS 200809
#define _POSIX_BARRIERS 200809
#define _POSIX_THREAD_PROCESS_SHARED 200809
#define _POSIX_MONOTONIC_CLOCK 0
#define _POSIX_CLOCK_SELECTION 200809
#define _POSIX_ADVISORY_INFO 200809
#define _POSIX_IPV6 200809

#define STDIN_FILENO 0
#define STDOUT_FILENO 1
#define STDERR_FILENO 2
#define R_OK 4
#define W_OK 2
#define X_OK 1
#define F_OK 0
#define F_ULOCK 0
#define F_LOCK 1
#define F_TLOCK 2
#define F_TEST 3

#define _PC_LINK_MAX 0
#define _PC_MAX_CANON 1
#define _PC_MAX_INPUT 2
#define _PC_NAME_MAX 3
#define _PC_PATH_MAX 4
#define _PC_PIPE_BUF 5
#define _PC_NO_TRUNC 7
#define _PC_VDISABLE 8
#define _SC_ARG_MAX 0
#define _SC_CHILD_MAX 1
#define _SC_CLK_TCK 2
#define _SC_NGROUPS_MAX 3
#define _SC_OPEN_MAX 4
#define _SC_VERSION 29
#define _SC_PAGESIZE 30
#define _SC_PAGE_SIZE 30
#define _SC_SEM_VALUE_MAX 33
#define _SC_LINE_MAX 43
#define _SC_IOV_MAX 60
#define _SC_THREADS 67
#define _SC_GETGR_R_SIZE_MAX 69
#define _SC_GETPW_R_SIZE_MAX 70
#define _SC_LOGIN_NAME_MAX 71
#define _SC_TTY_NAME_MAX 72
#define _SC_THREAD_KEYS_MAX 74
#define _SC_THREAD_STACK_MIN 75
#define _SC_NPROCESSORS_CONF 83
#define _SC_NPROCESSORS_ONLN 84
#define _SC_PHYS_PAGES 85
#define _SC_AVPHYS_PAGES 86
#define _SC_MONOTONIC_CLOCK 149
#define _SC_SYMLOOP_MAX 173
#define _SC_HOST_NAME_MAX 180
#define _SC_LEVEL1_DCACHE_LINESIZE 190
#define _CS_PATH 0

void _exit(int) __NORETURN;

#ifdef __USE_XOPEN
void swab(const void *, void *, ssize_t);
#endif

#if defined __USE_MISC || defined __USE_XOPEN
pid_t vfork(void) __attribute__((__returns_twice__));
int getentropy(void *, size_t);
#endif

#ifdef __USE_GNU
extern char **environ;

#define TEMP_FAILURE_RETRY(call)              \
  (__extension__({                            \
    long __result;                            \
    do __result = (long)(call);               \
    while (__result == -1 && errno == EINTR); \
    __result;                                 \
  }))
#endif

#ifdef __USE_LARGEFILE64
typedef __off_t off64_t;
#define lseek64 lseek
#define pread64 pread
#define pwrite64 pwrite
#define truncate64 truncate
#define ftruncate64 ftruncate
#endif

#endif
