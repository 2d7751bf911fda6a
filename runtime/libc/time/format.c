/* strftime, with GNU's flags and widths, and its inverse strptime. */
#include "internal/text.h"
#include "time/calendar.h"
#include <ctype.h>
#include <langinfo.h>
#include <stdlib.h>
#include <string.h>

/* The conversions that stand for several others. */
static const char *expansion_of(char conversion) {
  switch (conversion) {
  case 'c': return nl_langinfo(D_T_FMT);
  case 'D':
  case 'x': return nl_langinfo(D_FMT);
  case 'T':
  case 'X': return nl_langinfo(T_FMT);
  case 'r': return nl_langinfo(T_FMT_AMPM);
  case 'F': return "%Y-%m-%d";
  case 'R': return "%H:%M";
  default: return NULL;
  }
}

struct output {
  char *text;
  size_t length, capacity;
};

struct field { /* '_', '-', '0', or 0 for the conversion's own choice. */
  char padding;
  bool is_uppercase, swaps_case;
  size_t width;
};

static void put(struct output *output, char character, size_t count) {
  if (output->length < output->capacity)
    memset(output->text + output->length, character, MIN(count, output->capacity - output->length));
  output->length += count;
}

static void put_text(struct output *output, const struct field *field, const char *text,
                     size_t length, bool is_lowercase) {
  if (field->width > length) put(output, field->padding == '0' ? '0' : ' ', field->width - length);
  for (size_t index = 0; index < length; index++, output->length++) {
    if (output->length < output->capacity)
      output->text[output->length] = is_lowercase          ? tolower(text[index])
                                     : field->is_uppercase ? toupper(text[index])
                                                           : text[index];
  }
}

static void put_number(struct output *output, const struct field *field, int64_t value,
                       size_t width, char padding) {
  char digits[24], *end = digits + sizeof digits, *start = __format_decimal(end, llabs(value));
  size_t length = end - start + (value < 0);
  if (field->padding) padding = field->padding;
  width = padding == '-' ? field->width : MAX(width, field->width);
  size_t missing = width > length ? width - length : 0;
  if (padding != '0') put(output, ' ', missing);
  put(output, '-', value < 0);
  if (padding == '0') put(output, '0', missing);
  put_text(output, &(struct field){0}, start, end - start, false);
}

/* ISO 8601 weeks belong to the year of their Thursday. Returns that day's number in its year. */
static int thursday_of(const struct tm *time, int64_t *year) {
  int day = time->tm_yday - (time->tm_wday + 6) % 7 + 3;
  *year = time->tm_year + INT64_C(1900);
  if (day < 0) return day + days_in_year(--*year);
  return day >= days_in_year(*year) ? day - days_in_year((*year)++) : day;
}

static bool convert_number(struct output *output, const struct field *field, char conversion,
                           const struct tm *time) {
  int64_t value, year = time->tm_year + INT64_C(1900);
  size_t width = 2;
  switch (conversion) {
  case 'C':
    value = floor_divide(year, 100);
    width = 1;
    break;
  case 'd':
  case 'e': value = time->tm_mday; break;
  case 'G':
    thursday_of(time, &value);
    width = 1;
    break;
  case 'g':
    thursday_of(time, &year);
    value = floor_remainder(year, 100);
    break;
  case 'H':
  case 'k': value = time->tm_hour; break;
  case 'I':
  case 'l': value = (time->tm_hour + 11) % 12 + 1; break;
  case 'j':
    value = time->tm_yday + 1;
    width = 3;
    break;
  case 'M': value = time->tm_min; break;
  case 'm': value = time->tm_mon + 1; break;
  case 'S': value = time->tm_sec; break;
  case 's':
    value = mktime((struct tm[]){*time});
    width = 1;
    break;
  case 'U': value = (time->tm_yday + 7 - time->tm_wday) / 7; break;
  case 'u':
    value = (time->tm_wday + 6) % 7 + 1;
    width = 1;
    break;
  case 'V': value = thursday_of(time, &year) / 7 + 1; break;
  case 'W': value = (time->tm_yday + 7 - (time->tm_wday + 6) % 7) / 7; break;
  case 'w':
    value = time->tm_wday;
    width = 1;
    break;
  case 'Y':
    value = year;
    width = 1;
    break;
  case 'y': value = floor_remainder(year, 100); break;
  default: return false;
  }
  put_number(output, field, value, width, strchr("ekls", conversion) ? '_' : '0');
  return true;
}

static const char *name_of(nl_item first, unsigned index, unsigned count) {
  return index < count ? nl_langinfo(first + index) : "?";
}

static bool convert(struct output *output, struct field *field, char conversion,
                    const struct tm *time) {
  const char *text, *expansion = expansion_of(conversion);
  char expanded[128];
  bool is_lowercase = false;
  switch (conversion) {
  case 'a': text = name_of(ABDAY_1, time->tm_wday, 7); break;
  case 'A': text = name_of(DAY_1, time->tm_wday, 7); break;
  case 'b':
  case 'h': text = name_of(ABMON_1, time->tm_mon, 12); break;
  case 'B': text = name_of(MON_1, time->tm_mon, 12); break;
  case 'p':
  case 'P':
    text = time->tm_hour < 12 ? "AM" : "PM";
    is_lowercase = conversion == 'P' || field->swaps_case;
    break;
  case 'Z':
    text = time->tm_zone        ? time->tm_zone
           : time->tm_isdst < 0 ? ""
                                : (tzset(), tzname[time->tm_isdst > 0]);
    is_lowercase = field->swaps_case;
    break;
  case 'n': text = "\n"; break;
  case 't': text = "\t"; break;
  case '%': text = "%"; break;
  case 'z':
    if (time->tm_isdst < 0) return true;
    long minutes = labs(time->tm_gmtoff) / 60;
    put(output, time->tm_gmtoff < 0 ? '-' : '+', 1);
    put_number(output, field, minutes / 60 * 100 + minutes % 60, 4, '0');
    return true;
  default:
    if (!expansion) return convert_number(output, field, conversion, time);
    strftime(expanded, sizeof expanded, expansion, time);
    text = expanded;
  }
  if (field->swaps_case && !expansion) field->is_uppercase = true;
  put_text(output, field, text, strlen(text), is_lowercase);
  return true;
}

/* Parses from just after the '%', and stops at the conversion character. */
static const char *parse_field(const char *format, struct field *field) {
  *field = (struct field){0};
  for (; *format && strchr("_-0^#", *format); format++) {
    if (*format == '^')
      field->is_uppercase = true;
    else if (*format == '#')
      field->swaps_case = true;
    else
      field->padding = *format;
  }
  for (; isdigit(*format); format++)
    field->width = MIN(field->width, INT32_MAX / 10) * 10 + *format - '0';
  return format + (*format == 'E' || *format == 'O');
}

size_t strftime(char *text, size_t capacity, const char *format, const struct tm *time) {
  struct output output = {text, 0, capacity};
  while (*format) {
    const char *start = format++;
    struct field field = {0};
    if (*start == '%') {
      format = parse_field(format, &field);
      if (*format && convert(&output, &field, *format++, time)) continue;
    }
    put_text(&output, &field, start, format - start, false);
  }
  if (output.length >= capacity) return 0;
  text[output.length] = 0;
  return output.length;
}

size_t strftime_l(char *text, size_t capacity, const char *format, const struct tm *time,
                  locale_t locale) {
  return strftime(text, capacity, format, time);
}

/* What strptime has read that takes effect only at the end; -1 where it has read nothing. */
struct pending {
  int century, year_of_century, hour_of_half_day, is_afternoon, week, week_start, day_of_year,
      weekday;
  bool has_date, has_month, has_day;
};

static const char *skip_spaces(const char *text) {
  while (isspace(*text)) text++;
  return text;
}

/* Stores the number plus `bias`. */
static const char *read_number(const char *text, int low, int high, int *result, int bias) {
  text = skip_spaces(text);
  if (!isdigit(*text)) return NULL;
  int value = 0;
  for (int digits_left = high; digits_left > 0 && isdigit(*text) && value * 10 <= high;
       digits_left /= 10)
    value = value * 10 + *text++ - '0';
  if (value < low || value > high) return NULL;
  *result = value + bias;
  return text;
}

static const char *read_name(const char *text, nl_item full, nl_item abbreviated, int count,
                             int *result) {
  for (int index = 0; index < 2 * count; index++) {
    const char *name = nl_langinfo((index < count ? full : abbreviated) + index % count);
    if (strncasecmp(text, name, strlen(name)) != 0) continue;
    *result = index % count;
    return text + strlen(name);
  }
  return NULL;
}

static const char *read_offset(const char *text, long *offset) {
  text = skip_spaces(text);
  if (*text == 'Z') {
    *offset = 0;
    return text + 1;
  }
  int sign = *text == '-' ? -1 : 1, hours, minutes = 0;
  if ((*text != '-' && *text != '+') || !(text = read_number(text + 1, 0, 99, &hours, 0)))
    return NULL;
  if (isdigit(text[*text == ':'])) text = read_number(text + (*text == ':'), 0, 59, &minutes, 0);
  *offset = sign * (hours * 60 + minutes) * 60;
  return text;
}

static const char *read_conversion(const char *text, char conversion, struct tm *time,
                                   struct pending *pending) {
  int ignored;
  pending->has_date |= strchr("bBhmdeCyY", conversion) != NULL;
  switch (conversion) {
  case 'a':
  case 'A': return read_name(text, DAY_1, ABDAY_1, 7, &pending->weekday);
  case 'b':
  case 'B':
  case 'h': pending->has_month = true; return read_name(text, MON_1, ABMON_1, 12, &time->tm_mon);
  case 'C': return read_number(text, 0, 99, &pending->century, 0);
  case 'd':
  case 'e': pending->has_day = true; return read_number(text, 1, 31, &time->tm_mday, 0);
  case 'G': return read_number(text, 0, 9999, &ignored, 0);
  case 'g':
  case 'V': return read_number(text, 0, 99, &ignored, 0);
  case 'H':
  case 'k': pending->hour_of_half_day = -1; return read_number(text, 0, 23, &time->tm_hour, 0);
  case 'I':
  case 'l': return read_number(text, 1, 12, &pending->hour_of_half_day, 0);
  case 'j': return read_number(text, 1, 366, &pending->day_of_year, -1);
  case 'M': return read_number(text, 0, 59, &time->tm_min, 0);
  case 'm': pending->has_month = true; return read_number(text, 1, 12, &time->tm_mon, -1);
  case 'n':
  case 't': return skip_spaces(text);
  case 'p': return read_name(text, AM_STR, AM_STR, 2, &pending->is_afternoon);
  case 'S': return read_number(text, 0, 61, &time->tm_sec, 0);
  case 's': {
    char *end;
    return isdigit(*text) && localtime_r(&(time_t){strtoll(text, &end, 10)}, time) ? end : NULL;
  }
  case 'U':
  case 'W':
    pending->week_start = conversion == 'W';
    return read_number(text, 0, 53, &pending->week, 0);
  case 'u': return read_number(text, 1, 7, &pending->weekday, 0);
  case 'w': return read_number(text, 0, 6, &pending->weekday, 0);
  case 'Y': pending->year_of_century = -1; return read_number(text, 0, 9999, &time->tm_year, -1900);
  case 'y': return read_number(text, 0, 99, &pending->year_of_century, 0);
  case 'Z': text = skip_spaces(text); return text + strcspn(text, " \t\n");
  case 'z': return read_offset(text, &time->tm_gmtoff);
  case '%': return *text == '%' ? text + 1 : NULL;
  default: return NULL;
  }
}

static const char *read_format(const char *text, const char *format, struct tm *time,
                               struct pending *pending) {
  for (; text && *format; format++) {
    if (isspace(*format)) {
      text = skip_spaces(text);
    } else if (*format != '%') {
      text = *text == *format ? text + 1 : NULL;
    } else {
      format = parse_field(format + 1, &(struct field){0});
      if (!*format) return NULL;
      const char *expansion = expansion_of(*format);
      text = expansion ? read_format(text, expansion, time, pending)
                       : read_conversion(text, *format, time, pending);
    }
  }
  return text;
}

char *strptime(const char *text, const char *format, struct tm *time) {
  struct pending pending = {-1, -1, -1, -1, -1, -1, -1, -1, false, false, false};
  if (!(text = read_format(text, format, time, &pending))) return NULL;
  if (pending.hour_of_half_day >= 0)
    time->tm_hour = pending.hour_of_half_day % 12 + (pending.is_afternoon > 0 ? 12 : 0);
  if (pending.century >= 0)
    time->tm_year = (pending.century - 19) * 100 + MAX(pending.year_of_century, 0);
  else if (pending.year_of_century >= 0)
    time->tm_year = pending.year_of_century + (pending.year_of_century < 69 ? 100 : 0);

  int64_t year = time->tm_year + INT64_C(1900), new_year = __first_day_of(year, 0);
  if (pending.week >= 0 && pending.weekday >= 0 && pending.day_of_year < 0) {
    pending.day_of_year = floor_remainder(pending.week_start - weekday_of(new_year), 7) +
                          7 * (pending.week - 1) +
                          floor_remainder(pending.weekday - pending.week_start, 7);
  }
  struct tm date;
  if (pending.has_date && pending.day_of_year >= 0 &&
      __split_time((new_year + pending.day_of_year) * SECONDS_PER_DAY, &date)) {
    if (!pending.has_month) time->tm_mon = date.tm_mon;
    if (!pending.has_day) time->tm_mday = date.tm_mday;
  }
  if (pending.has_date) {
    int64_t day = __first_day_of(year, time->tm_mon) + time->tm_mday - 1;
    time->tm_wday = weekday_of(day);
    time->tm_yday = day - new_year;
  }
  if (pending.weekday >= 0) time->tm_wday = pending.weekday % 7;
  if (pending.day_of_year >= 0) time->tm_yday = pending.day_of_year;
  return (char *)text;
}
