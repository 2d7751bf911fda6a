#ifndef _STDIO_H
#define _STDIO_H

#include <bits/seek.h>
#include <bits/types.h>

#define __need___va_list
#include <stdarg.h>

typedef __FILE FILE;

typedef struct {
  __off_t __offset;
} fpos_t;

#define EOF (-1)
#define BUFSIZ 8192
#define FILENAME_MAX 4096
#define FOPEN_MAX 16
#define L_tmpnam 20
#define TMP_MAX 238328
#define _IOFBF 0
#define _IOLBF 1
#define _IONBF 2

extern FILE *stdin, *stdout, *stderr;
#define stdin stdin
#define stdout stdout
#define stderr stderr

#if __STDC_VERSION__ < 201112L
#endif

#ifdef __USE_POSIX
typedef __off_t off_t;
typedef __ssize_t ssize_t;

typedef __gnuc_va_list va_list;
#define L_ctermid 9
#define P_tmpdir "/tmp"
#endif

#ifdef __USE_MISC
#endif

#ifdef __USE_GNU
typedef ssize_t cookie_read_function_t(void *, char *, size_t);
typedef ssize_t cookie_write_function_t(void *, const char *, size_t);
typedef int cookie_seek_function_t(void *, off_t *, int);
typedef int cookie_close_function_t(void *);

typedef struct {
  cookie_read_function_t *read;
  cookie_write_function_t *write;
  cookie_seek_function_t *seek;
  cookie_close_function_t *close;
} cookie_io_functions_t;

#define RENAME_NOREPLACE 1
#define RENAME_EXCHANGE 2
#define RENAME_WHITEOUT 4
#endif

#ifdef __USE_LARGEFILE64
typedef __off_t off64_t;
#define fopen64 fopen
#define freopen64 freopen
#define tmpfile64 tmpfile
#define fseeko64 fseeko
#define ftello64 ftello
#endif

#endif
