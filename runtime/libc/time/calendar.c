/* Conversions between moments and dates. */
#include "time/calendar.h"
#include <errno.h>
#include <langinfo.h>
#include <limits.h>
#include <stdio.h>

/* Years are taken to start in March, which puts the leap day last. Such a year 0 began this long
 * before 1970, and the calendar repeats every 400 years. */
enum { DAYS_BEFORE_EPOCH = 719468, DAYS_PER_ERA = 146097 };

int64_t __first_day_of(int64_t year, int64_t month) {
  year += floor_divide(month - 2, 12);
  int months_since_march = floor_remainder(month - 2, 12), year_of_era = floor_remainder(year, 400);
  return floor_divide(year, 400) * DAYS_PER_ERA + year_of_era * 365 + year_of_era / 4 -
         year_of_era / 100 + (153 * months_since_march + 2) / 5 - DAYS_BEFORE_EPOCH;
}

/* Beyond this, the year is too large for an int in any case. */
static bool is_in_range(int64_t seconds) {
  return seconds > -(INT64_C(1) << 57) && seconds < INT64_C(1) << 57;
}

struct tm *__split_time(int64_t seconds, struct tm *result) {
  if (!is_in_range(seconds)) return FAIL_NULL(EOVERFLOW);
  int64_t day = floor_divide(seconds, SECONDS_PER_DAY);
  int second = floor_remainder(seconds, SECONDS_PER_DAY),
      day_of_era = floor_remainder(day + DAYS_BEFORE_EPOCH, DAYS_PER_ERA);
  int year_of_era =
      (day_of_era - day_of_era / 1460 + day_of_era / 36524 - day_of_era / 146096) / 365;
  int days_since_march = day_of_era - (year_of_era * 365 + year_of_era / 4 - year_of_era / 100);
  int months_since_march = (5 * days_since_march + 2) / 153;
  int64_t year = floor_divide(day + DAYS_BEFORE_EPOCH, DAYS_PER_ERA) * 400 + year_of_era +
                 (months_since_march >= 10);
  if (year - 1900 < INT_MIN || year - 1900 > INT_MAX) return FAIL_NULL(EOVERFLOW);
  *result = (struct tm){.tm_sec = second % 60,
                        .tm_min = second / 60 % 60,
                        .tm_hour = second / SECONDS_PER_HOUR,
                        .tm_mday = days_since_march - (153 * months_since_march + 2) / 5 + 1,
                        .tm_mon = (months_since_march + 2) % 12,
                        .tm_year = year - 1900,
                        .tm_wday = weekday_of(day),
                        .tm_yday = day - __first_day_of(year, 0),
                        .tm_zone = "GMT"};
  return result;
}

static int64_t join_time(const struct tm *time) {
  int64_t day = __first_day_of(time->tm_year + INT64_C(1900), time->tm_mon) + time->tm_mday - 1;
  return ((day * 24 + time->tm_hour) * 60 + time->tm_min) * 60 + time->tm_sec;
}

struct tm *gmtime_r(const time_t *moment, struct tm *result) {
  return __split_time(*moment, result);
}

time_t timegm(struct tm *time) {
  time_t moment = join_time(time);
  return __split_time(moment, time) ? moment : -1;
}

struct tm *localtime_r(const time_t *moment, struct tm *result) {
  if (!is_in_range(*moment)) return FAIL_NULL(EOVERFLOW);
  struct zone_state state = __zone_state_at(*moment);
  if (!__split_time(*moment + state.offset, result)) return NULL;
  result->tm_isdst = state.is_daylight;
  result->tm_gmtoff = state.offset;
  result->tm_zone = state.name;
  return result;
}

/* The offset of the nearest period that is, or is not, daylight time. */
static int offset_with_daylight(int64_t moment, bool is_daylight, int current_offset) {
  enum { STEP = 601200, STEP_COUNT = 380 };

  for (int step = 2; step < 2 * STEP_COUNT; step++) {
    struct zone_state state = __zone_state_at(moment + (step % 2 ? STEP : -STEP) * (step / 2));
    if (state.is_daylight == is_daylight) return state.offset;
  }
  return current_offset + (is_daylight ? SECONDS_PER_HOUR : -SECONDS_PER_HOUR);
}

/* A time that occurs twice is the earlier one, unless tm_isdst says otherwise. One that is skipped
 * is read with the offset from before the change. */
time_t mktime(struct tm *time) {
  int64_t shown = join_time(time);
  struct zone_state before = __zone_state_at(shown - SECONDS_PER_DAY),
                    after = __zone_state_at(shown + SECONDS_PER_DAY);
  struct zone_state first = __zone_state_at(shown - before.offset),
                    second = __zone_state_at(shown - after.offset);
  bool is_known = time->tm_isdst >= 0, wants_daylight = time->tm_isdst > 0;
  bool prefers_second =
      first.offset != before.offset || (is_known && first.is_daylight != wants_daylight);
  struct zone_state state = first.offset == before.offset ? first : before;
  if (prefers_second && second.offset == after.offset) state = second;
  if (is_known && state.is_daylight != wants_daylight)
    state.offset = offset_with_daylight(shown - state.offset, wants_daylight, state.offset);
  time_t moment = shown - state.offset;
  return localtime_r(&moment, time) ? moment : -1;
}

ALIAS(timelocal, mktime);

static struct tm shared_time;
static char shared_text[72];

struct tm *gmtime(const time_t *moment) {
  return gmtime_r(moment, &shared_time);
}

struct tm *localtime(const time_t *moment) {
  return localtime_r(moment, &shared_time);
}

double difftime(time_t end, time_t start) {
  return end > start ? (double)((uint64_t)end - start) : 0 - (double)((uint64_t)start - end);
}

static char *describe(const struct tm *time, char *text, size_t size) {
  if (!time) return NULL;
  size_t length =
      snprintf(text, size, "%s %s%3d %.2d:%.2d:%.2d %lld\n",
               (unsigned)time->tm_wday < 7 ? nl_langinfo(ABDAY_1 + time->tm_wday) : "???",
               (unsigned)time->tm_mon < 12 ? nl_langinfo(ABMON_1 + time->tm_mon) : "???",
               time->tm_mday, time->tm_hour, time->tm_min, time->tm_sec, time->tm_year + 1900LL);
  return length < size ? text : FAIL_NULL(EOVERFLOW);
}

char *asctime_r(const struct tm *time, char *text) {
  return describe(time, text, 26);
}

char *asctime(const struct tm *time) {
  return describe(time, shared_text, sizeof shared_text);
}

char *ctime_r(const time_t *moment, char *text) {
  return asctime_r(localtime_r(moment, &(struct tm){0}), text);
}

char *ctime(const time_t *moment) {
  return asctime(localtime(moment));
}
