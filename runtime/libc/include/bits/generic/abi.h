/* The layouts that Linux's newer ports share, and that WebAssembly borrows. */
#ifndef _BITS_GENERIC_ABI_H
#define _BITS_GENERIC_ABI_H

typedef unsigned __nlink_t;
typedef int __blksize_t;

#define __STAT_MEMBERS                       \
  __dev_t st_dev;                            \
  __ino_t st_ino;                            \
  __mode_t st_mode;                          \
  __nlink_t st_nlink;                        \
  __uid_t st_uid;                            \
  __gid_t st_gid;                            \
  __dev_t st_rdev, __padding;                \
  __off_t st_size;                           \
  __blksize_t st_blksize;                    \
  __blkcnt_t st_blocks;                      \
  struct timespec st_atim, st_mtim, st_ctim; \
  unsigned __reserved[2];

#define __SEMID_MEMBERS          \
  __time_t sem_otime, sem_ctime; \
  unsigned long sem_nsems, __reserved[2];

#ifdef __aarch64__
#define __O_DIRECTORY 040000
#define __O_NOFOLLOW 0100000
#define __O_DIRECT 0200000
#else
#define __O_DIRECT 040000
#define __O_DIRECTORY 0200000
#define __O_NOFOLLOW 0400000
#endif
#define __EPOLL_LAYOUT

#endif
