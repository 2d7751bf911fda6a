#ifndef _STDIO_H
#define _STDIO_H

#include <bits/seek.h>
#include <bits/types.h>

#define __STDC_VERSION_STDIO_H__ 202311L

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

#define _PRINTF_NAN_LEN_MAX 4

extern FILE *stdin, *stdout, *stderr;
#define stdin stdin
#define stdout stdout
#define stderr stderr

int remove(const char *);
int rename(const char *, const char *);
FILE *tmpfile(void);
char *tmpnam(char *);
FILE *fopen(const char *, const char *);
FILE *freopen(const char *, const char *, FILE *);
int fclose(FILE *);
int fflush(FILE *);
void setbuf(FILE *, char *);
int setvbuf(FILE *, char *, int, size_t);
size_t fread(void *, size_t, size_t, FILE *);
size_t fwrite(const void *, size_t, size_t, FILE *);
int fgetc(FILE *);
int getc(FILE *);
int getchar(void);
int ungetc(int, FILE *);
char *fgets(char *, int, FILE *);
int fputc(int, FILE *);
int putc(int, FILE *);
int putchar(int);
int fputs(const char *, FILE *);
int puts(const char *);
int fseek(FILE *, long, int);
long ftell(FILE *);
int fgetpos(FILE *, fpos_t *);
int fsetpos(FILE *, const fpos_t *);
void rewind(FILE *);
void clearerr(FILE *);
int feof(FILE *);
int ferror(FILE *);
void perror(const char *);

int printf(const char *, ...) __PRINTF_FORMAT(1, 2);
int fprintf(FILE *, const char *, ...) __PRINTF_FORMAT(2, 3);
int sprintf(char *, const char *, ...) __PRINTF_FORMAT(2, 3);
int snprintf(char *, size_t, const char *, ...) __PRINTF_FORMAT(3, 4);
int vprintf(const char *, __gnuc_va_list) __PRINTF_FORMAT(1, 0);
int vfprintf(FILE *, const char *, __gnuc_va_list) __PRINTF_FORMAT(2, 0);
int vsprintf(char *, const char *, __gnuc_va_list) __PRINTF_FORMAT(2, 0);
int vsnprintf(char *, size_t, const char *, __gnuc_va_list) __PRINTF_FORMAT(3, 0);
int scanf(const char *, ...) __SCANF_FORMAT(1, 2);
int fscanf(FILE *, const char *, ...) __SCANF_FORMAT(2, 3);
int sscanf(const char *, const char *, ...) __SCANF_FORMAT(2, 3);
int vscanf(const char *, __gnuc_va_list) __SCANF_FORMAT(1, 0);
int vfscanf(FILE *, const char *, __gnuc_va_list) __SCANF_FORMAT(2, 0);
int vsscanf(const char *, const char *, __gnuc_va_list) __SCANF_FORMAT(2, 0);

#if __STDC_VERSION__ < 201112L
char *gets(char *);
#endif

#ifdef __USE_POSIX
typedef __off_t off_t;
typedef __ssize_t ssize_t;

typedef __gnuc_va_list va_list;
#define L_ctermid 9
#define P_tmpdir "/tmp"
FILE *fdopen(int, const char *);
int fileno(FILE *);
FILE *fmemopen(void *, size_t, const char *);
FILE *open_memstream(char **, size_t *);
FILE *popen(const char *, const char *);
int pclose(FILE *);
int fseeko(FILE *, off_t, int);
off_t ftello(FILE *);
ssize_t getline(char **, size_t *, FILE *);
ssize_t getdelim(char **, size_t *, int, FILE *);
int dprintf(int, const char *, ...) __PRINTF_FORMAT(2, 3);
int vdprintf(int, const char *, __gnuc_va_list) __PRINTF_FORMAT(2, 0);
void flockfile(FILE *);
int ftrylockfile(FILE *);
void funlockfile(FILE *);
int getc_unlocked(FILE *);
int getchar_unlocked(void);
int putc_unlocked(int, FILE *);
int putchar_unlocked(int);
int renameat(int, const char *, int, const char *);
char *ctermid(char *);
char *tempnam(const char *, const char *);
#endif

#ifdef __USE_MISC
int asprintf(char **, const char *, ...) __PRINTF_FORMAT(2, 3);
int vasprintf(char **, const char *, __gnuc_va_list) __PRINTF_FORMAT(2, 0);
void setbuffer(FILE *, char *, size_t);
void setlinebuf(FILE *);
int fgetc_unlocked(FILE *);
int fputc_unlocked(int, FILE *);
size_t fread_unlocked(void *, size_t, size_t, FILE *);
size_t fwrite_unlocked(const void *, size_t, size_t, FILE *);
int fflush_unlocked(FILE *);
void clearerr_unlocked(FILE *);
int feof_unlocked(FILE *);
int ferror_unlocked(FILE *);
int fileno_unlocked(FILE *);
int getw(FILE *);
int putw(int, FILE *);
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

FILE *fopencookie(void *, const char *, cookie_io_functions_t);
char *fgets_unlocked(char *, int, FILE *);
int fputs_unlocked(const char *, FILE *);
int renameat2(int, const char *, int, const char *, unsigned);
#endif

#ifdef __USE_LARGEFILE64
typedef __off_t off64_t;
#define fopen64 fopen
#define freopen64 freopen
#define tmpfile64 tmpfile
#define fseeko64 fseeko
#define ftello64 ftello
#endif

#ifdef __FORTIFIED
__FORTIFIED int sprintf(char *__to, const char *__format, ...) {
  return __builtin___sprintf_chk(__to, 0, __MEMBER_SIZE(__to), __format, __builtin_va_arg_pack());
}

__FORTIFIED int snprintf(char *__to, size_t __size, const char *__format, ...) {
  return __builtin___snprintf_chk(__to, __size, 0, __MEMBER_SIZE(__to), __format,
                                  __builtin_va_arg_pack());
}

__FORTIFIED int vsprintf(char *__to, const char *__format, __gnuc_va_list __values) {
  return __builtin___vsprintf_chk(__to, 0, __MEMBER_SIZE(__to), __format, __values);
}

__FORTIFIED int vsnprintf(char *__to, size_t __size, const char *__format,
                          __gnuc_va_list __values) {
  return __builtin___vsnprintf_chk(__to, __size, 0, __MEMBER_SIZE(__to), __format, __values);
}
#endif

#endif
