#ifndef _STRING_H
#define _STRING_H

#include <bits/types.h>

#define __STDC_VERSION_STRING_H__ 202311L

void *memcpy(void *, const void *, size_t);
void *memmove(void *, const void *, size_t);
void *memset(void *, int, size_t);
void *memchr(const void *, int, size_t) __PURE;
int memcmp(const void *, const void *, size_t) __PURE;
size_t strlen(const char *) __PURE;
int strcmp(const char *, const char *) __PURE;
int strncmp(const char *, const char *, size_t) __PURE;
char *strchr(const char *, int) __PURE;
char *strrchr(const char *, int) __PURE;
char *strcpy(char *, const char *);
char *strncpy(char *, const char *, size_t);
char *strcat(char *, const char *);
char *strncat(char *, const char *, size_t);
int strcoll(const char *, const char *) __PURE;
size_t strxfrm(char *, const char *, size_t);
size_t strspn(const char *, const char *) __PURE;
size_t strcspn(const char *, const char *) __PURE;
char *strpbrk(const char *, const char *) __PURE;
char *strstr(const char *, const char *) __PURE;
char *strtok(char *, const char *);
char *strerror(int);

#if defined __USE_POSIX || defined __USE_ISOC23
void *memccpy(void *, const void *, int, size_t);
void *memset_explicit(void *, int, size_t);
char *strdup(const char *);
char *strndup(const char *, size_t);
#endif

#ifdef __USE_POSIX
typedef __locale_t locale_t;

char *stpcpy(char *, const char *);
char *stpncpy(char *, const char *, size_t);
size_t strnlen(const char *, size_t) __PURE;
char *strtok_r(char *, const char *, char **);
char *strsignal(int);
int strcoll_l(const char *, const char *, locale_t);
size_t strxfrm_l(char *, const char *, size_t, locale_t);
char *strerror_l(int, locale_t);
#ifdef __USE_GNU
char *strerror_r(int, char *, size_t);
#else
int strerror_r(int, char *, size_t) __asm__("__xpg_strerror_r");
#endif
#endif

#ifdef __USE_MISC
#include <strings.h>

void explicit_bzero(void *, size_t);
char *strsep(char **, const char *);
size_t strlcpy(char *, const char *, size_t);
size_t strlcat(char *, const char *, size_t);
#endif

#ifdef __USE_GNU
char *strchrnul(const char *, int) __PURE;
void *memmem(const void *, size_t, const void *, size_t) __PURE;
void *mempcpy(void *, const void *, size_t);
void *memrchr(const void *, int, size_t) __PURE;
void *rawmemchr(const void *, int) __PURE;
char *strcasestr(const char *, const char *) __PURE;
int strverscmp(const char *, const char *) __PURE;
#ifndef basename
char *basename(const char *);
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

#ifdef __FORTIFIED
#define __FORTIFY_BYTES(name, Source)                                                      \
  __FORTIFIED void *name(void *__to, Source __from, size_t __size) {                       \
    return __builtin___##name##_chk(__to, __from, __size, __builtin_object_size(__to, 0)); \
  }
#define __FORTIFY_STRING(name, bounded)                                             \
  __FORTIFIED char *name(char *__to, const char *__from) {                          \
    return __builtin___##name##_chk(__to, __from, __MEMBER_SIZE(__to));             \
  }                                                                                 \
  __FORTIFIED char *bounded(char *__to, const char *__from, size_t __limit) {       \
    return __builtin___##bounded##_chk(__to, __from, __limit, __MEMBER_SIZE(__to)); \
  }
__FORTIFY_BYTES(memcpy, const void *)
__FORTIFY_BYTES(memmove, const void *)
__FORTIFY_BYTES(memset, int)
__FORTIFY_STRING(strcpy, strncpy)
__FORTIFY_STRING(strcat, strncat)
#ifdef __USE_POSIX
__FORTIFY_STRING(stpcpy, stpncpy)
#endif
#ifdef __USE_GNU
__FORTIFY_BYTES(mempcpy, const void *)
#endif
#endif

#ifdef __FOUND_IN
#define memchr(data, ...) __FOUND_IN(data, void, memchr(data, __VA_ARGS__))
#define strchr(text, ...) __FOUND_IN(text, char, strchr(text, __VA_ARGS__))
#define strpbrk(text, ...) __FOUND_IN(text, char, strpbrk(text, __VA_ARGS__))
#define strrchr(text, ...) __FOUND_IN(text, char, strrchr(text, __VA_ARGS__))
#define strstr(text, ...) __FOUND_IN(text, char, strstr(text, __VA_ARGS__))
#endif

#endif
