/* The parts of Linux's interface that are particular to x86-64. */
#ifndef _BITS_X86_64_ABI_H
#define _BITS_X86_64_ABI_H

typedef unsigned long __nlink_t;
typedef long __blksize_t;

/* rbx, rbp, r12 to r15, the stack pointer and the return address. */
typedef long __jmp_buf[8];

#define __STAT_MEMBERS                       \
  __dev_t st_dev;                            \
  __ino_t st_ino;                            \
  __nlink_t st_nlink;                        \
  __mode_t st_mode;                          \
  __uid_t st_uid;                            \
  __gid_t st_gid;                            \
  int __padding;                             \
  __dev_t st_rdev;                           \
  __off_t st_size;                           \
  __blksize_t st_blksize;                    \
  __blkcnt_t st_blocks;                      \
  struct timespec st_atim, st_mtim, st_ctim; \
  long __reserved[3];

#define __SEMID_MEMBERS                                      \
  __time_t sem_otime, __otime_high, sem_ctime, __ctime_high; \
  unsigned long sem_nsems, __reserved[2];

#define __O_DIRECT 040000
#define __O_DIRECTORY 0200000
#define __O_NOFOLLOW 0400000
#define __EPOLL_LAYOUT __attribute__((__packed__))

#endif
