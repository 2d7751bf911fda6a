#ifndef _WCHAR_H
#define _WCHAR_H

#include <bits/types.h>

#define __need_wchar_t
#include <stddef.h>
#define __need___va_list
#include <stdarg.h>

typedef __WINT_TYPE__ wint_t;
typedef __FILE FILE;
typedef __mbstate_t mbstate_t;

struct tm;

#define WCHAR_MIN __WCHAR_MIN__
#define WCHAR_MAX __WCHAR_MAX__
#define WEOF ((wint_t)(-1))

#ifdef __USE_POSIX
#endif

#ifdef __USE_GNU
#endif

#endif
