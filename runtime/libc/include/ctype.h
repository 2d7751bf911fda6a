#ifndef _CTYPE_H
#define _CTYPE_H

#include <bits/types.h>

int tolower(int) __CONST;
int toupper(int) __CONST;
int isalnum(int) __CONST;
int isalpha(int) __CONST;
int isblank(int) __CONST;
int iscntrl(int) __CONST;
int isdigit(int) __CONST;
int isgraph(int) __CONST;
int islower(int) __CONST;
int isprint(int) __CONST;
int ispunct(int) __CONST;
int isspace(int) __CONST;
int isupper(int) __CONST;
int isxdigit(int) __CONST;

/* Every locale classifies single bytes alike, so one table serves; EOF and negative chars fall in
 * its empty upper half. */
extern const unsigned short __character_classes[256];

enum {
  __UPPER = 1,
  __LOWER = 2,
  __DIGIT = 4,
  __SPACE = 8,
  __PUNCT = 16,
  __CNTRL = 32,
  __BLANK = 64,
  __XDIGIT = 128,
  __PRINT = 256
};

#define __IN_CLASS(character, classes) (__character_classes[(unsigned char)(character)] & (classes))
#define isalnum(character) __IN_CLASS(character, __UPPER | __LOWER | __DIGIT)
#define isalpha(character) __IN_CLASS(character, __UPPER | __LOWER)
#define isblank(character) __IN_CLASS(character, __BLANK)
#define iscntrl(character) __IN_CLASS(character, __CNTRL)
#define isdigit(character) __IN_CLASS(character, __DIGIT)
#define isgraph(character) __IN_CLASS(character, __UPPER | __LOWER | __DIGIT | __PUNCT)
#define islower(character) __IN_CLASS(character, __LOWER)
#define isprint(character) __IN_CLASS(character, __PRINT)
#define ispunct(character) __IN_CLASS(character, __PUNCT)
#define isspace(character) __IN_CLASS(character, __SPACE)
#define isupper(character) __IN_CLASS(character, __UPPER)
#define isxdigit(character) __IN_CLASS(character, __XDIGIT)

static __inline__ int __to_lower(int __byte) {
  return (unsigned)__byte - 'A' < 26 ? __byte + 32 : __byte;
}

static __inline__ int __to_upper(int __byte) {
  return (unsigned)__byte - 'a' < 26 ? __byte - 32 : __byte;
}

#define tolower(character) __to_lower(character)
#define toupper(character) __to_upper(character)

#ifdef __USE_POSIX
int isascii(int) __CONST;
int toascii(int) __CONST;
#define _tolower(character) tolower(character)
#define _toupper(character) toupper(character)
#endif

#endif
