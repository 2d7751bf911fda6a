#ifndef _TIME_H
#define _TIME_H

#include <bits/timespec.h>

typedef __clock_t clock_t;

#define CLOCKS_PER_SEC ((clock_t)1000000)
#define TIME_UTC 1
#define TIME_MONOTONIC 2
#define TIME_ACTIVE 3
#define TIME_THREAD_ACTIVE 4

struct tm {
  int tm_sec, tm_min, tm_hour, tm_mday, tm_mon, tm_year, tm_wday, tm_yday, tm_isdst;
  long tm_gmtoff;
  const char *tm_zone;
};

#if defined __USE_POSIX || defined __USE_ISOC23
#endif

#ifdef __USE_POSIX
typedef __clockid_t clockid_t;
typedef __locale_t locale_t;
typedef __pid_t pid_t;

typedef void *timer_t;
struct sigevent;

struct itimerspec {
  struct timespec it_interval, it_value;
};

#define CLOCK_REALTIME 0
#define CLOCK_MONOTONIC 1
#define CLOCK_PROCESS_CPUTIME_ID 2
#define CLOCK_THREAD_CPUTIME_ID 3
#define CLOCK_MONOTONIC_RAW 4
#define CLOCK_REALTIME_COARSE 5
#define CLOCK_MONOTONIC_COARSE 6
#define CLOCK_BOOTTIME 7
#define CLOCK_REALTIME_ALARM 8
#define CLOCK_BOOTTIME_ALARM 9
#define CLOCK_TAI 11
#define TIMER_ABSTIME 1

extern char *tzname[2];
extern long timezone;
extern int daylight;
#endif

#ifdef __USE_XOPEN
#endif

#ifdef __USE_MISC
#endif

#endif
