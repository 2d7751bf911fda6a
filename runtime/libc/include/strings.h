#ifndef _STRINGS_H
#define _STRINGS_H

#include <bits/types.h>

int strcasecmp(const char *, const char *) __PURE;
int strncasecmp(const char *, const char *, size_t) __PURE;
int ffs(int) __CONST;
int ffsl(long) __CONST;
int ffsll(long long) __CONST;
int bcmp(const void *, const void *, size_t) __PURE;
void bcopy(const void *, void *, size_t);
void bzero(void *, size_t);
char *index(const char *, int) __PURE;
char *rindex(const char *, int) __PURE;

#endif
