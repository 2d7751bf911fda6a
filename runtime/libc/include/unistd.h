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

ssize_t read(int, void *, size_t);
ssize_t write(int, const void *, size_t);
ssize_t pread(int, void *, size_t, off_t);
ssize_t pwrite(int, const void *, size_t, off_t);
off_t lseek(int, off_t, int);
int close(int);
int pipe(int[2]);
int dup(int);
int dup2(int, int);
int fsync(int);
int fdatasync(int);
void sync(void);
int truncate(const char *, off_t);
int ftruncate(int, off_t);
int lockf(int, int, off_t);
int isatty(int);
char *ttyname(int);
int ttyname_r(int, char *, size_t);
pid_t tcgetpgrp(int);
int tcsetpgrp(int, pid_t);

int access(const char *, int);
int faccessat(int, const char *, int, int);
int chdir(const char *);
int fchdir(int);
char *getcwd(char *, size_t);
int chown(const char *, uid_t, gid_t);
int fchown(int, uid_t, gid_t);
int lchown(const char *, uid_t, gid_t);
int fchownat(int, const char *, uid_t, gid_t, int);
int link(const char *, const char *);
int linkat(int, const char *, int, const char *, int);
int symlink(const char *, const char *);
int symlinkat(const char *, int, const char *);
ssize_t readlink(const char *, char *, size_t);
ssize_t readlinkat(int, const char *, char *, size_t);
int unlink(const char *);
int unlinkat(int, const char *, int);
int rmdir(const char *);
long pathconf(const char *, int);
long fpathconf(int, int);

pid_t fork(void);
void _exit(int) __NORETURN;
int execl(const char *, const char *, ...);
int execle(const char *, const char *, ...);
int execlp(const char *, const char *, ...);
int execv(const char *, char *const[]);
int execve(const char *, char *const[], char *const[]);
int execvp(const char *, char *const[]);
int fexecve(int, char *const[], char *const[]);
pid_t getpid(void);
pid_t getppid(void);
pid_t getpgid(pid_t);
pid_t getpgrp(void);
int setpgid(pid_t, pid_t);
int setpgrp(void);
pid_t getsid(pid_t);
pid_t setsid(void);
int nice(int);
unsigned alarm(unsigned);
int pause(void);
unsigned sleep(unsigned);
int usleep(useconds_t);

uid_t getuid(void);
uid_t geteuid(void);
gid_t getgid(void);
gid_t getegid(void);
int getgroups(int, gid_t *);
int setuid(uid_t);
int seteuid(uid_t);
int setreuid(uid_t, uid_t);
int setgid(gid_t);
int setegid(gid_t);
int setregid(gid_t, gid_t);
char *getlogin(void);
int getlogin_r(char *, size_t);
int gethostname(char *, size_t);
long sysconf(int);
size_t confstr(int, char *, size_t);

#ifdef __USE_XOPEN
void swab(const void *, void *, ssize_t);
#endif

#if defined __USE_MISC || defined __USE_XOPEN
pid_t vfork(void) __attribute__((__returns_twice__));
int brk(void *);
void *sbrk(intptr_t);
int chroot(const char *);
int daemon(int, int);
int getpagesize(void);
int getdtablesize(void);
int getentropy(void *, size_t);
char *getpass(const char *);
int sethostname(const char *, size_t);
long syscall(long, ...);
void closefrom(int);
useconds_t ualarm(useconds_t, useconds_t);
#endif

#ifdef __USE_GNU
extern char **environ;

int pipe2(int[2], int);
int dup3(int, int, int);
int execvpe(const char *, char *const[], char *const[]);
pid_t gettid(void);
char *get_current_dir_name(void);
int getresuid(uid_t *, uid_t *, uid_t *);
int getresgid(gid_t *, gid_t *, gid_t *);
int setresuid(uid_t, uid_t, uid_t);
int setresgid(gid_t, gid_t, gid_t);
int syncfs(int);
ssize_t copy_file_range(int, off_t *, int, off_t *, size_t, unsigned);
int close_range(unsigned, unsigned, int);
int eaccess(const char *, int);
int euidaccess(const char *, int);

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
