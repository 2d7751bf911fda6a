/* Time zones: TZif files (RFC 8536) and POSIX's TZ rules, which also end such files.
 *
 * A zone is loaded once for each value of TZ and never freed, because tm_zone points into it. */
#include "internal/lock.h"
#include "internal/syscall.h"
#include "time/calendar.h"
#include <ctype.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>

enum { NAME_SIZE = 16, HEADER_SIZE = 44, TYPE_SIZE = 6 };

/* When a change happens each year. `form` is 'M' (month, week, weekday), 'J' (day from 1, never
 * counting February 29) or 0 (day from 0). */
struct change {
  char form;
  int month, week, day, seconds;
};

struct rule {
  char standard_name[NAME_SIZE], daylight_name[NAME_SIZE];
  int standard_offset, daylight_offset;
  struct change start, end;
};

struct zone {
  struct zone *next;
  /* The tables of a TZif file. */
  const unsigned char *moments, *type_indexes, *types;
  const char *names;
  size_t moment_count, type_count, moment_size;
  /* For all times after the last moment, if it has a standard name. */
  struct rule rule;
  struct zone_state standard, summer;
  char setting[];
};

char *tzname[2] = {"GMT", "GMT"};
long timezone;
int daylight;

static int parse_number(const char **text) {
  int value = 0;
  for (; isdigit(**text); ++*text) value = MIN(value * 10 + **text - '0', 9999);
  return value;
}

static bool skip(const char **text, char wanted) {
  return **text == wanted && ++*text;
}

static int parse_seconds(const char **text) {
  int sign = skip(text, '-') ? -1 : 1;
  skip(text, '+');
  int seconds = parse_number(text) * SECONDS_PER_HOUR;
  if (skip(text, ':')) seconds += parse_number(text) * 60;
  if (skip(text, ':')) seconds += parse_number(text);
  return sign * seconds;
}

static bool parse_name(const char **text, char *name) {
  bool is_quoted = skip(text, '<');
  size_t length = 0;
  for (; is_quoted ? **text && **text != '>' : isalpha(**text); ++*text) {
    if (length < NAME_SIZE - 1) name[length++] = **text;
  }
  skip(text, '>');
  name[length < 3 ? 0 : length] = 0;
  return length >= 3;
}

static void parse_change(const char **text, struct change *change) {
  if (!skip(text, ',')) return;
  change->form = skip(text, 'M') ? 'M' : skip(text, 'J') ? 'J' : 0;
  if (change->form == 'M') {
    change->month = parse_number(text);
    skip(text, '.');
    change->week = parse_number(text);
    skip(text, '.');
  }
  change->day = parse_number(text);
  if (skip(text, '/')) change->seconds = parse_seconds(text);
}

static void parse_rule(const char *text, struct rule *rule) {
  *rule = (struct rule){.start = {'M', 3, 2, 0, 2 * SECONDS_PER_HOUR},
                        .end = {'M', 11, 1, 0, 2 * SECONDS_PER_HOUR}};
  if (!parse_name(&text, rule->standard_name)) return;
  rule->standard_offset = -parse_seconds(&text);
  if (!parse_name(&text, rule->daylight_name)) return;
  bool has_offset = isdigit(*text) || *text == '-' || *text == '+';
  rule->daylight_offset =
      has_offset ? -parse_seconds(&text) : rule->standard_offset + SECONDS_PER_HOUR;
  parse_change(&text, &rule->start);
  parse_change(&text, &rule->end);
}

/* In local time. */
static int64_t change_in(const struct change *change, int64_t year) {
  int64_t day = __first_day_of(year, change->form == 'M' ? change->month - 1 : 0);
  if (change->form == 'M') {
    day += floor_remainder(change->day - weekday_of(day), 7) + 7 * (change->week - 1);
    if (day >= __first_day_of(year, change->month)) day -= 7;
  } else {
    day += change->day - (change->form == 'J' && (change->day < 60 || days_in_year(year) == 365));
  }
  return day * SECONDS_PER_DAY + change->seconds;
}

static struct zone_state rule_state(const struct rule *rule, bool is_daylight) {
  return is_daylight ? (struct zone_state){rule->daylight_offset, true, rule->daylight_name}
                     : (struct zone_state){rule->standard_offset, false, rule->standard_name};
}

static bool is_daylight_at(const struct rule *rule, int64_t moment) {
  struct tm date;
  if (!rule->daylight_name[0] || !__split_time(moment + rule->standard_offset, &date)) return false;
  int64_t start = change_in(&rule->start, date.tm_year + INT64_C(1900)) - rule->standard_offset;
  int64_t end = change_in(&rule->end, date.tm_year + INT64_C(1900)) - rule->daylight_offset;
  return start <= end ? moment >= start && moment < end : moment >= start || moment < end;
}

static int64_t read_signed(const unsigned char *bytes, size_t size) {
  uint64_t value = (signed char)bytes[0];
  for (size_t index = 1; index < size; index++) value = value << 8 | bytes[index];
  return value;
}

/* Reads one header and its tables. Returns their end, or null if they are damaged. */
static const unsigned char *parse_tables(struct zone *zone, const unsigned char *start,
                                         const unsigned char *end, size_t moment_size) {
  if (end - start < HEADER_SIZE || memcmp(start, "TZif", 4) != 0) return NULL;

  enum { UNIVERSAL_FLAGS, STANDARD_FLAGS, LEAP_SECONDS, MOMENTS, TYPES, NAME_BYTES, COUNTS };

  uint64_t counts[COUNTS];
  for (int index = 0; index < COUNTS; index++)
    counts[index] = (uint32_t)read_signed(start + 20 + 4 * index, 4);
  uint64_t size = HEADER_SIZE + counts[MOMENTS] * (moment_size + 1) + counts[TYPES] * TYPE_SIZE +
                  counts[NAME_BYTES] + counts[LEAP_SECONDS] * (moment_size + 4) +
                  counts[STANDARD_FLAGS] + counts[UNIVERSAL_FLAGS];
  if (size > (size_t)(end - start) || counts[TYPES] == 0 || counts[NAME_BYTES] == 0) return NULL;
  zone->moment_size = moment_size;
  zone->moment_count = counts[MOMENTS];
  zone->type_count = counts[TYPES];
  zone->moments = start + HEADER_SIZE;
  zone->type_indexes = zone->moments + zone->moment_count * moment_size;
  zone->types = zone->type_indexes + zone->moment_count;
  zone->names = (const char *)zone->types + zone->type_count * TYPE_SIZE;
  for (size_t index = 0; index < zone->moment_count; index++) {
    if (zone->type_indexes[index] >= zone->type_count) return NULL;
  }
  for (size_t index = 0; index < zone->type_count; index++) {
    if (zone->types[index * TYPE_SIZE + 5] >= counts[NAME_BYTES]) return NULL;
  }
  return zone->names[counts[NAME_BYTES] - 1] == 0 ? start + size : NULL;
}

static bool load_file(struct zone *zone, const char *path) {
  int file = KERNEL(openat, AT_FDCWD, path, O_RDONLY | O_CLOEXEC | O_NONBLOCK, 0);
  if (file < 0) return false;
  struct stat status;
  size_t size = KERNEL(fstat, file, &status) == 0 ? status.st_size : 0;
  const unsigned char *start = (void *)KERNEL(mmap, 0, size, PROT_READ, MAP_PRIVATE, file, 0);
  KERNEL(close, file);
  if (is_kernel_error((long)start)) return false;
  const unsigned char *end = start + size, *rest = parse_tables(zone, start, end, 4);
  if (rest && start[4] != 0) rest = parse_tables(zone, rest, end, 8);
  if (!rest) {
    KERNEL(munmap, start, size);
    zone->moment_count = zone->type_count = 0;
    return false;
  }
  char footer[128] = "";
  if (end - rest > 2) memcpy(footer, rest + 1, MIN((size_t)(end - rest - 2), sizeof footer - 1));
  parse_rule(footer, &zone->rule);
  return true;
}

static bool load_named_file(struct zone *zone, const char *name) {
  if (__process.is_secure && strcmp(name, "/etc/localtime") != 0 &&
      (*name == '/' || strstr(name, "..")))
    return false;
  if (*name == '/') return load_file(zone, name);
  const char *folder = secure_getenv("TZDIR");
  char path[PATH_MAX];
  snprintf(path, sizeof path, "%s/%s", folder && *folder ? folder : "/usr/share/zoneinfo", name);
  return *name && load_file(zone, path);
}

static struct zone_state type_state(const struct zone *zone, size_t index) {
  const unsigned char *type = zone->types + index * TYPE_SIZE;
  return (struct zone_state){read_signed(type, 4), type[4], zone->names + type[5]};
}

static void load(struct zone *zone) {
  const char *name = zone->setting + (zone->setting[0] == ':');
  if (!load_named_file(zone, name)) {
    parse_rule(name, &zone->rule);
    if (!zone->rule.standard_name[0]) parse_rule("UTC0", &zone->rule);
  }
  /* The latest standard and daylight times, for tzname. */
  if (zone->type_count) zone->standard = type_state(zone, 0);
  for (size_t index = 0; index < zone->moment_count; index++) {
    struct zone_state state = type_state(zone, zone->type_indexes[index]);
    *(state.is_daylight ? &zone->summer : &zone->standard) = state;
  }
  if (zone->rule.standard_name[0]) zone->standard = rule_state(&zone->rule, false);
  if (zone->rule.daylight_name[0]) zone->summer = rule_state(&zone->rule, true);
}

/* Null only if memory has run out. */
static const struct zone *current_zone(void) {
  static struct zone *loaded, *current;
  static int lock;
  const char *setting = getenv("TZ");
  if (!setting) setting = "/etc/localtime";
  HOLD_LOCK(&lock);
  if (current && strcmp(current->setting, setting) == 0) return current;
  for (current = loaded; current && strcmp(current->setting, setting) != 0;)
    current = current->next;
  if (!current) {
    if (!(current = calloc(1, sizeof *current + strlen(setting) + 1))) return NULL;
    strcpy(current->setting, setting);
    load(current);
    current->next = loaded;
    loaded = current;
  }
  daylight = current->summer.is_daylight;
  timezone = -current->standard.offset;
  tzname[0] = (char *)current->standard.name;
  tzname[1] = daylight ? (char *)current->summer.name : tzname[0];
  return current;
}

void tzset(void) {
  current_zone();
}

struct zone_state __zone_state_at(int64_t moment) {
  const struct zone *zone = current_zone();
  if (!zone) return (struct zone_state){0, false, "UTC"};
  size_t passed = 0;
  for (size_t high = zone->moment_count; passed < high;) {
    size_t middle = (passed + high) / 2;
    if (read_signed(zone->moments + middle * zone->moment_size, zone->moment_size) <= moment)
      passed = middle + 1;
    else
      high = middle;
  }
  if (passed == zone->moment_count && zone->rule.standard_name[0])
    return rule_state(&zone->rule, is_daylight_at(&zone->rule, moment));
  return type_state(zone, passed ? zone->type_indexes[passed - 1] : 0);
}
