#ifndef _WCTYPE_H
#define _WCTYPE_H

#include <features.h>

typedef __WINT_TYPE__ wint_t;
typedef unsigned long wctype_t;
typedef unsigned long wctrans_t;
#define WEOF ((wint_t)(-1))

#endif
