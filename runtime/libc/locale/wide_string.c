/* The string and number functions on wide characters. */
#include "internal/text.h"
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <wctype.h>

size_t wcsnlen(const wchar_t *text, size_t limit) {
  size_t length = 0;
  while (length < limit && text[length]) length++;
  return length;
}

size_t wcslen(const wchar_t *text) {
  return wcsnlen(text, SIZE_MAX);
}

wchar_t *wmemcpy(wchar_t *target, const wchar_t *source, size_t count) {
  return memcpy(target, source, count * sizeof *target);
}

wchar_t *wmempcpy(wchar_t *target, const wchar_t *source, size_t count) {
  return wmemcpy(target, source, count) + count;
}

wchar_t *wmemmove(wchar_t *target, const wchar_t *source, size_t count) {
  return memmove(target, source, count * sizeof *target);
}

wchar_t *wmemset(wchar_t *target, wchar_t character, size_t count) {
  while (count > 0) target[--count] = character;
  return target;
}

wchar_t *wcpcpy(wchar_t *target, const wchar_t *source) {
  return wmempcpy(target, source, wcslen(source) + 1) - 1;
}

wchar_t *wcscpy(wchar_t *target, const wchar_t *source) {
  wcpcpy(target, source);
  return target;
}

wchar_t *wcpncpy(wchar_t *target, const wchar_t *source, size_t count) {
  size_t length = wcsnlen(source, count);
  return wmemset(wmempcpy(target, source, length), 0, count - length);
}

wchar_t *wcsncpy(wchar_t *target, const wchar_t *source, size_t count) {
  wcpncpy(target, source, count);
  return target;
}

wchar_t *wcsncat(wchar_t *target, const wchar_t *source, size_t limit) {
  *wmempcpy(target + wcslen(target), source, wcsnlen(source, limit)) = 0;
  return target;
}

wchar_t *wcscat(wchar_t *target, const wchar_t *source) {
  return wcsncat(target, source, SIZE_MAX);
}

wchar_t *wcsdup(const wchar_t *text) {
  wchar_t *copy = malloc((wcslen(text) + 1) * sizeof *copy);
  return copy ? wcscpy(copy, text) : NULL;
}

int wmemcmp(const wchar_t *left, const wchar_t *right, size_t count) {
  for (; count > 0; count--, left++, right++) {
    if (*left != *right) return *left < *right ? -1 : 1;
  }
  return 0;
}

int wcsncmp(const wchar_t *left, const wchar_t *right, size_t limit) {
  for (; limit > 0 && *left && *left == *right; limit--) left++, right++;
  return wmemcmp(left, right, limit > 0);
}

int wcsncasecmp(const wchar_t *left, const wchar_t *right, size_t limit) {
  for (; limit > 0 && *left && towlower(*left) == towlower(*right); limit--) left++, right++;
  return limit > 0 ? towlower(*left) - towlower(*right) : 0;
}

int wcscmp(const wchar_t *left, const wchar_t *right) {
  return wcsncmp(left, right, SIZE_MAX);
}

int wcscasecmp(const wchar_t *left, const wchar_t *right) {
  return wcsncasecmp(left, right, SIZE_MAX);
}

int wcscoll(const wchar_t *left, const wchar_t *right) {
  return wcscmp(left, right);
}

size_t wcsxfrm(wchar_t *target, const wchar_t *source, size_t capacity) {
  size_t length = wcslen(source);
  if (length < capacity) wcscpy(target, source);
  return length;
}

wchar_t *wmemchr(const wchar_t *text, wchar_t wanted, size_t count) {
  for (; count > 0; count--, text++) {
    if (*text == wanted) return (wchar_t *)text;
  }
  return NULL;
}

wchar_t *wcschr(const wchar_t *text, wchar_t wanted) {
  while (*text && *text != wanted) text++;
  return wmemchr(text, wanted, 1);
}

wchar_t *wcsrchr(const wchar_t *text, wchar_t wanted) {
  for (size_t index = wcslen(text) + 1; index-- > 0;) {
    if (text[index] == wanted) return (wchar_t *)text + index;
  }
  return NULL;
}

size_t wcsspn(const wchar_t *text, const wchar_t *set) {
  size_t length = 0;
  while (text[length] && wcschr(set, text[length])) length++;
  return length;
}

size_t wcscspn(const wchar_t *text, const wchar_t *set) {
  size_t length = 0;
  while (!wcschr(set, text[length])) length++;
  return length;
}

wchar_t *wcspbrk(const wchar_t *text, const wchar_t *set) {
  text += wcscspn(text, set);
  return *text ? (wchar_t *)text : NULL;
}

wchar_t *wcsstr(const wchar_t *text, const wchar_t *wanted) {
  size_t length = wcslen(wanted);
  for (; wcsncmp(text, wanted, length) != 0; text++) {
    if (!*text) return NULL;
  }
  return (wchar_t *)text;
}

wchar_t *wcstok(wchar_t *text, const wchar_t *separators, wchar_t **rest) {
  if (!text) text = *rest;
  if (!text) return NULL;
  text += wcsspn(text, separators);
  *rest = wcspbrk(text, separators);
  if (*rest) *(*rest)++ = 0;
  return *text ? text : NULL;
}

/* A narrow copy of the characters that may belong to a number. */
struct narrowed {
  const wchar_t *text, *start;
  char *bytes, *end;
  char small[128];
};

static bool may_be_in_number(wchar_t character) {
  return digit_value(character) < 36 || (character && wcschr(L"+-.()_", character));
}

static const char *narrow(struct narrowed *copy, const wchar_t *text) {
  copy->text = text;
  while (iswspace(*text)) text++;
  copy->start = text;
  size_t length = 0;
  while (may_be_in_number(text[length])) length++;
  copy->bytes = length < sizeof copy->small ? copy->small : malloc(length + 1);
  if (!copy->bytes) {
    copy->bytes = copy->small;
    length = 0;
  }
  for (size_t index = 0; index < length; index++) copy->bytes[index] = text[index];
  copy->bytes[length] = 0;
  return copy->bytes;
}

static void finish(struct narrowed *copy, wchar_t **end) {
  if (end)
    *end = (wchar_t *)(copy->end == copy->bytes ? copy->text
                                                : copy->start + (copy->end - copy->bytes));
  if (copy->bytes != copy->small) free(copy->bytes);
}

#define RETURN_PARSED(type, parse, ...)                \
  struct narrowed copy;                                \
  const char *bytes = narrow(&copy, text);             \
  copy.end = copy.bytes;                               \
  type value = parse(bytes, &copy.end, ##__VA_ARGS__); \
  finish(&copy, end);                                  \
  return value

float wcstof(const wchar_t *text, wchar_t **end) {
  RETURN_PARSED(float, strtof);
}

double wcstod(const wchar_t *text, wchar_t **end) {
  RETURN_PARSED(double, strtod);
}

long double wcstold(const wchar_t *text, wchar_t **end) {
  RETURN_PARSED(long double, strtold);
}

long wcstol(const wchar_t *text, wchar_t **end, int base) {
  RETURN_PARSED(long, strtol, base);
}

long long wcstoll(const wchar_t *text, wchar_t **end, int base) {
  RETURN_PARSED(long long, strtoll, base);
}

unsigned long wcstoul(const wchar_t *text, wchar_t **end, int base) {
  RETURN_PARSED(unsigned long, strtoul, base);
}

unsigned long long wcstoull(const wchar_t *text, wchar_t **end, int base) {
  RETURN_PARSED(unsigned long long, strtoull, base);
}

intmax_t wcstoimax(const wchar_t *text, wchar_t **end, int base) {
  return wcstoll(text, end, base);
}

uintmax_t wcstoumax(const wchar_t *text, wchar_t **end, int base) {
  return wcstoull(text, end, base);
}

size_t wcsftime(wchar_t *target, size_t capacity, const wchar_t *format, const struct tm *time) {
  char *narrow_format = __wide_to_utf8(format), *text = calloc(capacity, 4);
  size_t size = narrow_format && text ? strftime(text, 4 * capacity, narrow_format, time) : 0;
  size_t count = __utf8_to_wide(target, capacity, text, size);
  free(narrow_format);
  free(text);
  if (count >= capacity) return 0;
  target[count] = 0;
  return count;
}
