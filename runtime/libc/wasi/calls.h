/* The system calls that can be made out of WASI preview 1. Each does what Linux's call of that name
 * does, and returns a negated error number on failure; docs/reference/libc.md lists the
 * differences. */
#pragma once

#include "internal/libc.h"
#include <bits/timespec.h>

enum { WASM_PAGE_SIZE = 64 << 10, WASI_PROCESS_ID = 1, WASI_USER_ID = 1000 };

struct iovec;
struct kernel_sigaction;
struct pollfd;
struct rlimit;
struct rusage;
struct stat;
struct sysinfo;
struct tms;
struct utsname;

#define CALL(name, ...) HIDDEN long __system_##name(__VA_ARGS__)

/* descriptors.c */
CALL(read, int, void *, size_t);
CALL(write, int, const void *, size_t);
CALL(pread64, int, void *, size_t, __off_t);
CALL(pwrite64, int, const void *, size_t, __off_t);
CALL(readv, int, const struct iovec *, int);
CALL(writev, int, const struct iovec *, int);
CALL(preadv, int, const struct iovec *, int, __off_t);
CALL(pwritev, int, const struct iovec *, int, __off_t);
CALL(llseek, int, __off_t, __off_t *position, int origin);
CALL(close, int);
/* dup2, and then close. */
CALL(renumber, int from, int to);
CALL(fcntl, int, int command, long);
CALL(ioctl, int, unsigned long request, void *);
CALL(fsync, int);
CALL(fdatasync, int);
CALL(ftruncate, int, __off_t);
CALL(fallocate, int, int mode, __off_t, __off_t);
CALL(fadvise64, int, __off_t, __off_t, int advice);

/* paths.c */
CALL(chdir, const char *);
CALL(fchdir, int);
CALL(getcwd, char *, size_t);

/* files.c */
CALL(openat, int, const char *, int flags, __mode_t);
CALL(fstat, int, struct stat *);
CALL(newfstatat, int, const char *, struct stat *, int flags);
CALL(faccessat, int, const char *, int mode);
CALL(faccessat2, int, const char *, int mode, int flags);
CALL(fchmod, int, __mode_t);
CALL(fchmodat, int, const char *, __mode_t);
CALL(fchown, int, __uid_t, __gid_t);
CALL(fchownat, int, const char *, __uid_t, __gid_t, int flags);
CALL(umask, __mode_t);
CALL(truncate, const char *, __off_t);
CALL(utimensat, int, const char *, const struct timespec *, int flags);
CALL(mkdirat, int, const char *, __mode_t);
CALL(unlinkat, int, const char *, int flags);
CALL(linkat, int, const char *, int, const char *, int flags);
CALL(symlinkat, const char *, int, const char *);
CALL(readlinkat, int, const char *, char *, size_t);
CALL(renameat2, int, const char *, int, const char *, unsigned flags);
CALL(getdents64, int, char *, size_t, __off_t location);

/* memory.c. With this flag, mmap and mremap leave new pages as they were last used. */
enum { MAP_UNINITIALIZED = 0x4000000 };

CALL(mmap, void *, size_t, int protection, int flags, int file, __off_t);
CALL(munmap, const void *, size_t);
CALL(mremap, void *, size_t, size_t, int flags, void *);
CALL(madvise, void *, size_t, int advice);

/* waiting.c */
CALL(clock_gettime, __clockid_t, struct timespec *);
CALL(clock_getres, __clockid_t, struct timespec *);
CALL(clock_nanosleep, __clockid_t, int flags, const struct timespec *, struct timespec *);
CALL(gettimeofday, void *, void *zone);
CALL(times, struct tms *);
CALL(getrusage, int who, struct rusage *);
CALL(ppoll, struct pollfd *, size_t, const struct timespec *, const void *mask, size_t);
CALL(pselect6, int, void *, void *, void *, struct timespec *, const void *mask);
CALL(futex, int *, int operation, int value, const struct timespec *, int *, int bits);
CALL(sched_yield, void);

/* process.c */
CALL(exit_group, int);
CALL(getpid, void);
CALL(gettid, void);
CALL(getuid, void);
CALL(geteuid, void);
CALL(getgid, void);
CALL(getegid, void);
CALL(getrandom, void *, size_t, unsigned flags);
CALL(uname, struct utsname *);
CALL(sysinfo, struct sysinfo *);
CALL(prlimit64, __pid_t, int resource, const struct rlimit *, struct rlimit *);
CALL(sched_getaffinity, __pid_t, size_t, void *);

/* signals.c */
CALL(rt_sigaction, int, const struct kernel_sigaction *, struct kernel_sigaction *, size_t);
CALL(rt_sigprocmask, int how, const void *, void *, size_t);
CALL(rt_sigpending, void *, size_t);
CALL(tkill, __pid_t, int);
CALL(kill, __pid_t, int);

#undef CALL
