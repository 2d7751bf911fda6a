#ifndef _STRING_H
#define _STRING_H

#include <bits/types.h>

void *memcpy(void *, const void *, size_t);
void *memmove(void *, const void *, size_t);
void *memset(void *, int, size_t);
void *memchr(const void *, int, size_t) __PURE;
int memcmp(const void *, const void *, size_t) __PURE;
size_t strlen(const char *) __PURE;
int strcmp(const char *, const char *) __PURE;
int strncmp(const char *, const char *, size_t) __PURE;
char *strchr(const char *, int) __PURE;

#if defined __USE_POSIX || defined __USE_ISOC23
#endif

#ifdef __USE_POSIX
typedef __locale_t locale_t;

#ifdef __USE_GNU
#else
int strerror_r(int, char *, size_t) __asm__("__xpg_strerror_r");
#endif
#endif

#ifdef __USE_MISC
#include <strings.h>
#endif

#ifdef __USE_GNU
char *strchrnul(const char *, int) __PURE;
#ifndef basename
#endif
#define strdupa(text)                                     \
  (__extension__({                                        \
    const char *__text = (text);                          \
    strcpy(__builtin_alloca(strlen(__text) + 1), __text); \
  }))
#define strndupa(text, limit)                      \
  (__extension__({                                 \
    const char *__text = (text);                   \
    size_t __length = strnlen(__text, limit);      \
    char *__copy = __builtin_alloca(__length + 1); \
    __copy[__length] = 0;                          \
    (char *)memcpy(__copy, __text, __length);      \
  }))
#endif

#endif
