#ifndef _UCHAR_H
#define _UCHAR_H

#include <bits/types.h>

#define __STDC_VERSION_UCHAR_H__ 202311L

typedef __mbstate_t mbstate_t;

typedef unsigned char char8_t;
typedef __UINT_LEAST16_TYPE__ char16_t;
typedef __UINT_LEAST32_TYPE__ char32_t;

size_t mbrtoc8(char8_t *, const char *, size_t, mbstate_t *);
size_t c8rtomb(char *, char8_t, mbstate_t *);
size_t mbrtoc16(char16_t *, const char *, size_t, mbstate_t *);
size_t c16rtomb(char *, char16_t, mbstate_t *);
size_t mbrtoc32(char32_t *, const char *, size_t, mbstate_t *);
size_t c32rtomb(char *, char32_t, mbstate_t *);

#endif
