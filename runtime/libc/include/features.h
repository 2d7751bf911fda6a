/* Turns the feature-test macros into three levels of visibility, with glibc's defaults: POSIX and
 * the BSD extensions unless a strict standard is asked for, and GNU's only with _GNU_SOURCE. */
#ifndef _FEATURES_H
#define _FEATURES_H

#define __QUERN_LIBC__ 1

#if defined _GNU_SOURCE || defined _BSD_SOURCE || defined _SVID_SOURCE ||              \
    (!defined __STRICT_ANSI__ && !defined _POSIX_SOURCE && !defined _POSIX_C_SOURCE && \
     !defined _XOPEN_SOURCE)
#undef _DEFAULT_SOURCE
#define _DEFAULT_SOURCE 1
#endif

#ifdef _GNU_SOURCE
#define __USE_GNU 1
#endif

#ifdef _DEFAULT_SOURCE
#define __USE_MISC 1
#ifndef _POSIX_C_SOURCE
#define _POSIX_C_SOURCE 200809L
#endif
#endif

#if defined _POSIX_SOURCE || defined _POSIX_C_SOURCE || defined _XOPEN_SOURCE || defined _REENTRANT
#define __USE_POSIX 1
#endif

#if defined _GNU_SOURCE || defined _XOPEN_SOURCE
#define __USE_XOPEN 1
#endif

#if defined _GNU_SOURCE || defined _LARGEFILE64_SOURCE
#define __USE_LARGEFILE64 1
#endif

#if defined _GNU_SOURCE || defined _ISOC2X_SOURCE || defined _ISOC23_SOURCE || \
    __STDC_VERSION__ > 201710L
#define __USE_ISOC23 1
#endif

/* A wrapper asks for the size of its destination, and the compiler turns each call where that is
 * known into one of __NAME_chk. */
#if defined _FORTIFY_SOURCE && _FORTIFY_SOURCE > 0 && defined __OPTIMIZE__
#define __FORTIFIED extern __inline__ __attribute__((__gnu_inline__, __always_inline__))
#define __MEMBER_SIZE(pointer) __builtin_object_size(pointer, _FORTIFY_SOURCE > 1)
#endif

/* In ISO C23, what a search finds in constant data is constant. */
#if __STDC_VERSION__ > 201710L && defined __STRICT_ANSI__
#define __FOUND_IN(data, Type, call) \
  _Generic(0 ? (data) : (void *)1, const void *: (const Type *)(call), default: (call))
#endif

#define __NORETURN __attribute__((__noreturn__))
#define __PURE __attribute__((__pure__))
#define __CONST __attribute__((__const__))
#define __PRINTF_FORMAT(format, first) __attribute__((__format__(__printf__, format, first)))
#define __SCANF_FORMAT(format, first) __attribute__((__format__(__scanf__, format, first)))

#include <sys/cdefs.h>

#endif
