/* The engine behind the printf family, and the place where its output goes. */
#pragma once

#include "internal/text.h"
#include <stdarg.h>

struct sink {
  char *position;
  size_t room;
  /* All bytes produced, whether kept or not. */
  size_t count;
  /* Takes a piece that does not fit in `room`. */
  void (*overflow)(struct sink *sink, const char *bytes, size_t size);
  /* For wprintf: the output is UTF-8 whatever the locale, and is measured in characters, of which
   * there are `count - continuation_bytes`. */
  bool is_wide;
  size_t continuation_bytes;
};

enum format_flag {
  FORMAT_LEFT = 1,
  FORMAT_PLUS = 2,
  FORMAT_SPACE = 4,
  FORMAT_ALTERNATE = 8,
  FORMAT_ZEROS = 16
};

/* What a length modifier selects. For integers these are sizes in bytes; 0 stands for none. */
struct length_modifier {
  unsigned char integer_size;
  bool is_long, is_long_double;
};

/* One conversion specification. */
struct directive {
  int flags, width;
  /* Negative if there is none. */
  int precision;
  /* Which argument supplies each: 0 for none, NEXT_ARGUMENT, or its number. */
  int value_source, width_source, precision_source;
  struct length_modifier length;
  char conversion;
};

enum { NEXT_ARGUMENT = -1 };

/* Returns the number of bytes produced, or -1. */
HIDDEN int __format(struct sink *sink, const char *format, va_list list);
/* Formats into a string of `size` bytes, as vsnprintf does. */
HIDDEN int __format_string(char *target, size_t size, bool is_wide, const char *format,
                           va_list list);
HIDDEN int __format_allocated(char **result, bool is_wide, const char *format, va_list list);
HIDDEN void __format_float(struct sink *sink, const struct directive *directive, const void *value);
HIDDEN void __emit(struct sink *sink, const char *bytes, size_t size);
HIDDEN void __emit_repeated(struct sink *sink, char byte, ptrdiff_t count);
/* Emits the padding before a field, and its prefix. Returns the number of spaces that must follow
 * its other `length` characters. */
HIDDEN ptrdiff_t __begin_field(struct sink *sink, int flags, int width, const char *prefix,
                               size_t prefix_length, size_t length);
/* Shared with scanf. Returns the text that follows. */
HIDDEN const char *__parse_length_modifier(const char *text, struct length_modifier *length);
HIDDEN void __store_integer(void *target, int size, uint64_t value);

/* The character that precedes a number, or 0. */
static inline char sign_for(int flags, bool is_negative) {
  return is_negative ? '-' : flags & FORMAT_PLUS ? '+' : flags & FORMAT_SPACE ? ' ' : 0;
}
