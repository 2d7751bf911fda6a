/* Integers: parsing, absolute values and division. */
#include "internal/libc.h"
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <strings.h>

/* Parses for a type whose greatest value is `maximum`; a negative result comes back wrapped. */
static uint64_t parse_integer(const char *text, char **end, int base, uint64_t maximum,
                              bool is_signed) {
  if (base < 0 || base == 1 || base > 36) {
    errno = EINVAL;
    return 0;
  }
  const unsigned char *cursor = (const unsigned char *)text;
  while (isspace(*cursor)) cursor++;
  bool is_negative = *cursor == '-';
  if (is_negative || *cursor == '+') cursor++;
  if (*cursor == '0') {
    int prefixed = (cursor[1] | 32) == 'x' ? 16 : (cursor[1] | 32) == 'b' ? 2 : 0;
    if (prefixed && (base == 0 || base == prefixed) &&
        digit_value(cursor[2]) < (unsigned)prefixed) {
      base = prefixed;
      cursor += 2;
    }
    if (base == 0) base = 8;
  }
  if (base == 0) base = 10;

  const unsigned char *first_digit = cursor;
  uint64_t value = 0;
  bool overflowed = false;
  for (unsigned digit; (digit = digit_value(*cursor)) < (unsigned)base; cursor++) {
    if (UNLIKELY(value >> 58) && value > (UINT64_MAX - digit) / base) overflowed = true;
    value = value * base + digit;
  }
  if (end) *end = cursor == first_digit ? (char *)text : (char *)cursor;
  uint64_t limit = maximum + (is_signed && is_negative);
  if (overflowed || value > limit) {
    errno = ERANGE;
    return limit;
  }
  return is_negative ? -value : value;
}

long strtol(const char *text, char **end, int base) {
  return parse_integer(text, end, base, LONG_MAX, true);
}

long long strtoll(const char *text, char **end, int base) {
  return parse_integer(text, end, base, LLONG_MAX, true);
}

unsigned long strtoul(const char *text, char **end, int base) {
  return parse_integer(text, end, base, ULONG_MAX, false);
}

unsigned long long strtoull(const char *text, char **end, int base) {
  return parse_integer(text, end, base, ULLONG_MAX, false);
}

intmax_t strtoimax(const char *text, char **end, int base) {
  return strtoll(text, end, base);
}

uintmax_t strtoumax(const char *text, char **end, int base) {
  return strtoull(text, end, base);
}

int atoi(const char *text) {
  return strtol(text, NULL, 10);
}

long atol(const char *text) {
  return strtol(text, NULL, 10);
}

long long atoll(const char *text) {
  return strtoll(text, NULL, 10);
}

int abs(int value) {
  return value < 0 ? -value : value;
}

long labs(long value) {
  return value < 0 ? -value : value;
}

long long llabs(long long value) {
  return value < 0 ? -value : value;
}

intmax_t imaxabs(intmax_t value) {
  return llabs(value);
}

div_t div(int dividend, int divisor) {
  return (div_t){dividend / divisor, dividend % divisor};
}

ldiv_t ldiv(long dividend, long divisor) {
  return (ldiv_t){dividend / divisor, dividend % divisor};
}

lldiv_t lldiv(long long dividend, long long divisor) {
  return (lldiv_t){dividend / divisor, dividend % divisor};
}

imaxdiv_t imaxdiv(intmax_t dividend, intmax_t divisor) {
  return (imaxdiv_t){dividend / divisor, dividend % divisor};
}

int ffsll(long long value) {
  return value ? __builtin_ctzll(value) + 1 : 0;
}

int ffsl(long value) {
  return ffsll(value);
}

int ffs(int value) {
  return ffsll(value);
}

size_t memalignment(const void *pointer) {
  return (uintptr_t)pointer & -(uintptr_t)pointer;
}
