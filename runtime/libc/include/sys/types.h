#ifndef _SYS_TYPES_H
#define _SYS_TYPES_H

#include <bits/cpu.h>
#include <bits/pthread_types.h>

typedef __blkcnt_t blkcnt_t;
typedef __blksize_t blksize_t;
typedef __clock_t clock_t;
typedef __clockid_t clockid_t;
typedef __dev_t dev_t;
typedef __gid_t gid_t;
typedef __ino_t ino_t;
typedef __mode_t mode_t;
typedef __nlink_t nlink_t;
typedef __off_t off_t;
typedef __pid_t pid_t;
typedef __ssize_t ssize_t;
typedef __suseconds_t suseconds_t;
typedef __time_t time_t;
typedef __uid_t uid_t;

typedef unsigned id_t, useconds_t;
typedef int key_t;
typedef void *timer_t;
typedef __UINT64_TYPE__ fsblkcnt_t, fsfilcnt_t;
typedef __INT8_TYPE__ int8_t;
typedef __INT16_TYPE__ int16_t;
typedef __INT32_TYPE__ int32_t;
typedef __INT64_TYPE__ int64_t;
typedef __UINT8_TYPE__ u_int8_t, __uint8_t;
typedef __UINT16_TYPE__ u_int16_t, __uint16_t;
typedef __UINT32_TYPE__ u_int32_t, __uint32_t;
typedef __UINT64_TYPE__ u_int64_t, __uint64_t;
typedef int32_t __int32_t;
typedef int64_t __int64_t;
typedef long register_t;

#ifdef __USE_MISC
#include <endian.h>
#include <sys/select.h>

typedef unsigned char u_char;
typedef unsigned short u_short, ushort;
typedef unsigned u_int, uint;
typedef unsigned long u_long, ulong;
typedef int64_t quad_t, loff_t;
typedef u_int64_t u_quad_t;
typedef char *caddr_t;
#endif

#ifdef __USE_LARGEFILE64
typedef __off_t off64_t;
typedef __ino_t ino64_t;
#endif

#endif
