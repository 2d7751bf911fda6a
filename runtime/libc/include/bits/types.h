/* The types that several headers share, under reserved names: each header publishes only those
 * that the standards give it. Also brings in size_t and NULL. */
#ifndef _BITS_TYPES_H
#define _BITS_TYPES_H

#include <features.h>

#define __need_size_t
#define __need_NULL
#include <stddef.h>

typedef __PTRDIFF_TYPE__ __ssize_t;
typedef __INT64_TYPE__ __off_t;
typedef __INT64_TYPE__ __time_t;
typedef __INT64_TYPE__ __blkcnt_t;
typedef __UINT64_TYPE__ __ino_t;
typedef __UINT64_TYPE__ __dev_t;
typedef long __clock_t;
typedef long __suseconds_t;
typedef int __pid_t;
typedef int __clockid_t;
typedef unsigned __uid_t;
typedef unsigned __gid_t;
typedef unsigned __mode_t;
typedef unsigned __socklen_t;
typedef struct _IO_FILE __FILE;
typedef struct __locale *__locale_t;

typedef struct {
  unsigned __remaining;
  unsigned __value;
} __mbstate_t;

typedef struct {
  unsigned long __words[128 / sizeof(long)];
} __sigset_t;

#endif
