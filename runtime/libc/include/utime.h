#ifndef _UTIME_H
#define _UTIME_H

#include <bits/timespec.h>

struct utimbuf {
  time_t actime, modtime;
};

int utime(const char *, const struct utimbuf *);

#endif
