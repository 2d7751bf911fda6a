#ifndef _ICONV_H
#define _ICONV_H

#include <bits/types.h>

typedef void *iconv_t;

#endif
