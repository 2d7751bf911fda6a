#ifndef _STDLIB_H
#define _STDLIB_H

#include <bits/types.h>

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

#ifdef __USE_ISOC23
void free_sized(void *, size_t);
void free_aligned_sized(void *, size_t, size_t);
#endif

#ifdef __USE_POSIX
#include <bits/wait.h>

int posix_memalign(void **, size_t, size_t);
#endif

#ifdef __USE_MISC
#include <alloca.h>
#include <sys/types.h>

void *valloc(size_t);
void *reallocarray(void *, size_t, size_t);
#endif

#ifdef __USE_GNU
typedef __locale_t locale_t;

typedef int (*__compar_fn_t)(const void *, const void *);
typedef __compar_fn_t comparison_fn_t;
#endif

#ifdef __USE_LARGEFILE64
#define mkstemp64 mkstemp
#endif

#endif
