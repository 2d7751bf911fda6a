#ifndef _SYS_TIME_H
#define _SYS_TIME_H

#include <sys/select.h>

struct timezone {
  int tz_minuteswest, tz_dsttime;
};

struct itimerval {
  struct timeval it_interval, it_value;
};

#define ITIMER_REAL 0
#define ITIMER_VIRTUAL 1
#define ITIMER_PROF 2

int gettimeofday(struct timeval *, void *);
int settimeofday(const struct timeval *, const struct timezone *);
int getitimer(int, struct itimerval *);
int setitimer(int, const struct itimerval *, struct itimerval *);
int utimes(const char *, const struct timeval[2]);
int futimes(int, const struct timeval[2]);
int lutimes(const char *, const struct timeval[2]);

#ifdef __USE_MISC
#define timerisset(time) ((time)->tv_sec || (time)->tv_usec)
#define timerclear(time) ((time)->tv_sec = (time)->tv_usec = 0)
#define timercmp(left, right, compare)                                         \
  ((left)->tv_sec == (right)->tv_sec ? (left)->tv_usec compare(right)->tv_usec \
                                     : (left)->tv_sec compare(right)->tv_sec)
#define timeradd(left, right, sum)                                             \
  do {                                                                         \
    (sum)->tv_sec = (left)->tv_sec + (right)->tv_sec;                          \
    (sum)->tv_usec = (left)->tv_usec + (right)->tv_usec;                       \
    if ((sum)->tv_usec >= 1000000) (sum)->tv_sec++, (sum)->tv_usec -= 1000000; \
  } while (0)
#define timersub(left, right, difference)                                                    \
  do {                                                                                       \
    (difference)->tv_sec = (left)->tv_sec - (right)->tv_sec;                                 \
    (difference)->tv_usec = (left)->tv_usec - (right)->tv_usec;                              \
    if ((difference)->tv_usec < 0) (difference)->tv_sec--, (difference)->tv_usec += 1000000; \
  } while (0)
#endif

#endif
