#ifndef _SYS_TIMES_H
#define _SYS_TIMES_H

#include <bits/types.h>

typedef __clock_t clock_t;

struct tms {
  clock_t tms_utime, tms_stime, tms_cutime, tms_cstime;
};

clock_t times(struct tms *);

#endif
