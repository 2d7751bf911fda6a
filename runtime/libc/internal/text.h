/* Digits, error descriptions and UTF-8, for the parts of the library that produce or consume text.
 */
#pragma once

#include "internal/libc.h"
#include <wchar.h>

#define UNKNOWN_ERROR_SIZE 32

/* Writes the digits so that they stop just before `end`, and returns where they start. */
HIDDEN char *__format_decimal(char *end, uint64_t value);
/* Null for an unknown number. */
HIDDEN const char *__error_description(int number);

struct __locale {
  bool is_utf8;
};

HIDDEN bool __locale_is_utf8(void);

/* These are mbrtowc and wcrtomb as in a UTF-8 locale. No pointer may be null. */
HIDDEN size_t __utf8_decode(wchar_t *result, const char *bytes, size_t size, mbstate_t *state);
HIDDEN size_t __utf8_encode(char *bytes, wchar_t character);

#define ENCODING_ERROR ((size_t)(-1))
#define ENCODING_INCOMPLETE ((size_t)(-2))

/* Whatever the locale. The result comes from malloc. */
HIDDEN char *__wide_to_utf8(const wchar_t *text);
/* Stores at most `capacity` characters, and returns how many the whole text has. */
HIDDEN size_t __utf8_to_wide(wchar_t *target, size_t capacity, const char *text, size_t size);

static inline bool is_utf8_continuation(char byte) {
  return (byte & 0xc0) == 0x80;
}
