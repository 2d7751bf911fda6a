#ifndef _UCHAR_H
#define _UCHAR_H

#include <bits/types.h>

typedef __mbstate_t mbstate_t;

typedef unsigned char char8_t;
typedef __UINT_LEAST16_TYPE__ char16_t;
typedef __UINT_LEAST32_TYPE__ char32_t;

#endif
