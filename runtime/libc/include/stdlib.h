#ifndef _STDLIB_H
#define _STDLIB_H

#include <bits/types.h>

#define __STDC_VERSION_STDLIB_H__ 202311L

#define __need_wchar_t
#include <stddef.h>

#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
#define RAND_MAX 2147483647
#define MB_CUR_MAX (__ctype_get_mb_cur_max())

typedef struct {
  int quot, rem;
} div_t;

typedef struct {
  long quot, rem;
} ldiv_t;

typedef struct {
  long long quot, rem;
} lldiv_t;

void *malloc(size_t) __attribute__((__malloc__));
void *calloc(size_t, size_t) __attribute__((__malloc__));
void *realloc(void *, size_t);
void *aligned_alloc(size_t, size_t) __attribute__((__malloc__));
void free(void *);

double atof(const char *);
int atoi(const char *);
long atol(const char *);
long long atoll(const char *);
float strtof(const char *, char **);
double strtod(const char *, char **);
long double strtold(const char *, char **);
long strtol(const char *, char **, int);
long long strtoll(const char *, char **, int);
unsigned long strtoul(const char *, char **, int);
unsigned long long strtoull(const char *, char **, int);
int rand(void);
void srand(unsigned);
void abort(void) __NORETURN;
void exit(int) __NORETURN;
void _Exit(int) __NORETURN;
void quick_exit(int) __NORETURN;
int atexit(void (*)(void));
int at_quick_exit(void (*)(void));
char *getenv(const char *);
int system(const char *);
void *bsearch(const void *, const void *, size_t, size_t, int (*)(const void *, const void *));
void qsort(void *, size_t, size_t, int (*)(const void *, const void *));
int abs(int) __CONST;
long labs(long) __CONST;
long long llabs(long long) __CONST;
div_t div(int, int) __CONST;
ldiv_t ldiv(long, long) __CONST;
lldiv_t lldiv(long long, long long) __CONST;
int mblen(const char *, size_t);
int mbtowc(wchar_t *, const char *, size_t);
int wctomb(char *, wchar_t);
size_t mbstowcs(wchar_t *, const char *, size_t);
size_t wcstombs(char *, const wchar_t *, size_t);
size_t __ctype_get_mb_cur_max(void);

#ifdef __USE_ISOC23
#define ONCE_FLAG_INIT 0
typedef int once_flag;
void call_once(once_flag *, void (*)(void));
void free_sized(void *, size_t);
void free_aligned_sized(void *, size_t, size_t);
size_t memalignment(const void *);
int strfromf(char *, size_t, const char *, float);
int strfromd(char *, size_t, const char *, double);
int strfroml(char *, size_t, const char *, long double);
#endif

#ifdef __USE_POSIX
#include <bits/wait.h>

int posix_memalign(void **, size_t, size_t);
int setenv(const char *, const char *, int);
int unsetenv(const char *);
int putenv(char *);
int mkstemp(char *);
char *mkdtemp(char *);
char *mktemp(char *);
char *realpath(const char *, char *);
int getsubopt(char **, char *const *, char **);
int rand_r(unsigned *);
long random(void);
void srandom(unsigned);
char *initstate(unsigned, char *, size_t);
char *setstate(char *);
double drand48(void);
double erand48(unsigned short[3]);
long lrand48(void);
long nrand48(unsigned short[3]);
long mrand48(void);
long jrand48(unsigned short[3]);
void srand48(long);
unsigned short *seed48(unsigned short[3]);
void lcong48(unsigned short[7]);
int posix_openpt(int);
int grantpt(int);
int unlockpt(int);
char *ptsname(int);
#endif

#ifdef __USE_MISC
#include <alloca.h>
#include <sys/types.h>

void *valloc(size_t);
void *reallocarray(void *, size_t, size_t);
int clearenv(void);
int mkstemps(char *, int);
int getloadavg(double *, int);
int on_exit(void (*)(int, void *), void *);
unsigned arc4random(void);
void arc4random_buf(void *, size_t);
unsigned arc4random_uniform(unsigned);
char *gcvt(double, int, char *);
#endif

#ifdef __USE_GNU
typedef __locale_t locale_t;

typedef int (*__compar_fn_t)(const void *, const void *);
typedef __compar_fn_t comparison_fn_t;
void qsort_r(void *, size_t, size_t, int (*)(const void *, const void *, void *), void *);
char *secure_getenv(const char *);
int mkostemp(char *, int);
int mkostemps(char *, int, int);
char *canonicalize_file_name(const char *);
int ptsname_r(int, char *, size_t);
float strtof_l(const char *, char **, locale_t);
double strtod_l(const char *, char **, locale_t);
long double strtold_l(const char *, char **, locale_t);
#endif

#ifdef __USE_LARGEFILE64
#define mkstemp64 mkstemp
#endif

#ifdef __FOUND_IN
#define bsearch(key, array, ...) __FOUND_IN(array, void, bsearch(key, array, __VA_ARGS__))
#endif

#endif
