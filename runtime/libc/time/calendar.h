/* The proleptic Gregorian calendar, and time zones. Days count from 1970-01-01. */
#pragma once

#include "internal/libc.h"
#include <time.h>

enum { SECONDS_PER_HOUR = 3600, SECONDS_PER_DAY = 86400 };

static inline int64_t floor_divide(int64_t dividend, int64_t divisor) {
  return (dividend - (dividend < 0 ? divisor - 1 : 0)) / divisor;
}

static inline int floor_remainder(int64_t dividend, int64_t divisor) {
  return dividend - floor_divide(dividend, divisor) * divisor;
}

static inline int days_in_year(int64_t year) {
  return 365 + (year % 4 == 0 && (year % 100 != 0 || year % 400 == 0));
}

static inline int weekday_of(int64_t day) {
  return floor_remainder(day + 4, 7);
}

/* The first day of a month, which counts from 0 and may lie outside the year. */
HIDDEN int64_t __first_day_of(int64_t year, int64_t month);
/* Fills in the date and time of day. Fails if the year does not fit. */
HIDDEN struct tm *__split_time(int64_t seconds, struct tm *result);

/* What the clocks of a zone show at some moment. The name stays valid for ever. */
struct zone_state {
  int offset;
  bool is_daylight;
  const char *name;
};

HIDDEN struct zone_state __zone_state_at(int64_t moment);
