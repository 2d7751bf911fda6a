/* scanf's format language. A field's characters are collected with one character of look-ahead,
 * and numbers are then handed to strtoull or strtod. */
#include "stdio/scan.h"
#include "internal/variadic.h"
#include "stdio/format.h"
#include "stdio/stream.h"
#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <wctype.h>

enum { NOT_READ = -2 };

enum outcome { MATCHED, MISMATCHED, INPUT_FAILED };

/* A growing array of bytes, which starts out in `initial`. */
struct field {
  char *bytes;
  size_t size, capacity;
  bool has_failed;
  char initial[128];
};

struct scanner {
  const struct source *source;
  int look_ahead;
  size_t consumed;
  /* How many more characters the current field may take. */
  size_t width;
  struct field field;
};

struct conversion {
  char kind;
  bool allocates;
  struct length_modifier length; /* Null if the result is not wanted. */
  void *target;                  /* The list between brackets. */
  const char *set, *set_end;
};

static void append(struct field *field, const void *bytes, size_t size) {
  if (field->size + size > field->capacity) {
    bool is_initial = field->bytes == field->initial;
    char *larger = realloc(is_initial ? NULL : field->bytes, 2 * field->capacity);
    if (!larger) {
      field->has_failed = true;
      return;
    }
    field->bytes = is_initial ? memcpy(larger, field->initial, field->size) : larger;
    field->capacity *= 2;
  }
  if (size == 1)
    field->bytes[field->size] = *(const char *)bytes;
  else
    memcpy(field->bytes + field->size, bytes, size);
  field->size += size;
}

static inline int peek(struct scanner *scanner) {
  if (scanner->width == 0) return EOF;
  if (scanner->look_ahead == NOT_READ)
    scanner->look_ahead = scanner->source->get(scanner->source->state);
  return scanner->look_ahead;
}

static inline void advance(struct scanner *scanner) {
  scanner->look_ahead = NOT_READ;
  scanner->consumed++;
  scanner->width--;
}

static void take(struct scanner *scanner) {
  append(&scanner->field, &(char){scanner->look_ahead}, 1);
  advance(scanner);
}

/* Takes the next character if it is this one, in either case. */
static bool accept(struct scanner *scanner, char lowercase) {
  if (tolower(peek(scanner)) != lowercase) return false;
  take(scanner);
  return true;
}

static bool accept_word(struct scanner *scanner, const char *word) {
  while (*word && accept(scanner, *word)) word++;
  return !*word;
}

static void accept_sign(struct scanner *scanner) {
  if (!accept(scanner, '-')) accept(scanner, '+');
}

static bool accept_digits(struct scanner *scanner, unsigned base) {
  bool has_digits = false;
  for (; digit_value(peek(scanner)) < base; has_digits = true) take(scanner);
  return has_digits;
}

static bool is_space(const struct scanner *scanner, int character) {
  return character < 128 ? isspace(character) : scanner->source->is_wide && iswspace(character);
}

static void skip_spaces(struct scanner *scanner) {
  while (is_space(scanner, peek(scanner))) advance(scanner);
}

static const char *field_text(struct scanner *scanner) {
  append(&scanner->field, "", 1);
  return scanner->field.has_failed ? "" : scanner->field.bytes;
}

static bool scan_integer(struct scanner *scanner, const struct conversion *conversion) {
  char kind = conversion->kind;
  int base = kind == 'i'                  ? 0
             : kind == 'o'                ? 8
             : kind == 'b'                ? 2
             : kind == 'd' || kind == 'u' ? 10
                                          : 16;
  if (kind == 'p' && peek(scanner) == '(') {
    if (!accept_word(scanner, "(nil)")) return false;
  } else {
    accept_sign(scanner);
    bool has_zero = accept(scanner, '0');
    if (has_zero && (base == 0 || base == 16) && accept(scanner, 'x'))
      base = 16;
    else if (has_zero && (base == 0 || base == 2) && accept(scanner, 'b'))
      base = 2;
    else if (base == 0)
      base = has_zero ? 8 : 10;
    if (!accept_digits(scanner, base) && !has_zero) return false;
  }
  const char *text = field_text(scanner);
  uint64_t value =
      kind == 'd' || kind == 'i' ? (uint64_t)strtoll(text, NULL, base) : strtoull(text, NULL, base);
  if (conversion->target)
    __store_integer(conversion->target,
                    kind == 'p' ? sizeof(void *) : conversion->length.integer_size, value);
  return true;
}

static bool accept_float(struct scanner *scanner) {
  accept_sign(scanner);
  if (accept(scanner, 'i'))
    return accept_word(scanner, "nf") && (!accept(scanner, 'i') || accept_word(scanner, "nity"));
  if (accept(scanner, 'n')) {
    if (!accept_word(scanner, "an")) return false;
    if (!accept(scanner, '(')) return true;
    while (accept_digits(scanner, 36) || accept(scanner, '_')) continue;
    return accept(scanner, ')');
  }
  bool has_digits = accept(scanner, '0');
  int base = has_digits && accept(scanner, 'x') ? 16 : 10;
  has_digits = accept_digits(scanner, base) || (has_digits && base == 10);
  if (accept(scanner, '.')) has_digits |= accept_digits(scanner, base);
  if (has_digits && accept(scanner, base == 16 ? 'p' : 'e')) {
    accept_sign(scanner);
    accept_digits(scanner, 10);
  }
  return has_digits;
}

static bool scan_float(struct scanner *scanner, const struct conversion *conversion) {
  if (!accept_float(scanner)) return false;
  if (!conversion->target) return true;
  const char *text = field_text(scanner);
  if (conversion->length.is_long_double)
    *(long double *)conversion->target = strtold(text, NULL);
  else if (conversion->length.is_long)
    *(double *)conversion->target = strtod(text, NULL);
  else
    *(float *)conversion->target = strtof(text, NULL);
  return true;
}

static int next_format_character(const struct scanner *scanner, const char **format) {
  if (!scanner->source->is_wide || !(**format & 0x80)) return (unsigned char)*(*format)++;
  wchar_t character;
  *format += __utf8_decode(&character, *format, MB_LEN_MAX, &(mbstate_t){0});
  return character;
}

static bool is_in_set(const struct scanner *scanner, const struct conversion *conversion,
                      int character) {
  bool is_negated = *conversion->set == '^';
  for (const char *cursor = conversion->set + is_negated; cursor < conversion->set_end;) {
    int low = next_format_character(scanner, &cursor);
    if (character == low) return !is_negated;
    if (*cursor != '-' || cursor + 1 == conversion->set_end) continue;
    const char *after = cursor + 1;
    int high = next_format_character(scanner, &after);
    if (low <= character && character <= high) return !is_negated;
    /* The end of one range may start the next. A reversed range is three plain characters. */
    if (low <= high) cursor++;
  }
  return is_negated;
}

/* Appends the look-ahead in the encoding that the conversion stores. */
static bool store_character(struct scanner *scanner, bool stores_wide, mbstate_t *state) {
  wchar_t wide = scanner->look_ahead;
  char bytes[MB_LEN_MAX];
  size_t size = 1;
  bytes[0] = scanner->look_ahead;
  if (stores_wide && !scanner->source->is_wide) size = mbrtowc(&wide, bytes, 1, state);
  if (!stores_wide && scanner->source->is_wide) size = wcrtomb(bytes, wide, state);
  if (size == ENCODING_ERROR) return false;
  /* The width counts whole characters. */
  if (size == ENCODING_INCOMPLETE)
    scanner->width++;
  else if (stores_wide)
    append(&scanner->field, &wide, sizeof wide);
  else
    append(&scanner->field, bytes, size);
  return true;
}

static bool scan_text(struct scanner *scanner, const struct conversion *conversion) {
  char kind = conversion->kind;
  bool stores_wide = conversion->length.is_long;
  size_t start = scanner->consumed;
  mbstate_t state = {0};
  for (int character; (character = peek(scanner)) != EOF; advance(scanner)) {
    if (kind == 's' && is_space(scanner, character)) break;
    if (kind == '[' && !is_in_set(scanner, conversion, character)) break;
    if (conversion->target && !store_character(scanner, stores_wide, &state)) return false;
  }
  if (scanner->consumed == start) return false;
  if (!conversion->target) return true;
  if (kind != 'c') append(&scanner->field, &(wchar_t){0}, stores_wide ? sizeof(wchar_t) : 1);
  void *target = conversion->target;
  if (conversion->allocates) target = *(void **)target = malloc(scanner->field.size);
  return target && memcpy(target, scanner->field.bytes, scanner->field.size);
}

static size_t parse_number(const char **format) {
  size_t value = 0;
  for (; isdigit(**format); ++*format) value = value * 10 + **format - '0';
  return value;
}

static void *numbered_argument(va_list list, size_t number) {
  va_list copy;
  va_copy(copy, list);
  while (--number > 0) va_arg(copy, void *);
  void *argument = va_arg(copy, void *);
  va_end(copy);
  return argument;
}

/* Parses from just after the '%'. Returns the rest of the format, or null if it is malformed. */
static const char *parse_conversion(const char *format, struct conversion *conversion,
                                    size_t *width, va_list all, va_list *next) {
  const char *after_number = format;
  size_t number = parse_number(&after_number);
  if (*after_number == '$')
    format = after_number + 1;
  else
    number = 0;
  bool is_wanted = true;
  for (; *format == '*' || *format == '\''; format++) is_wanted &= *format != '*';
  *width = parse_number(&format);
  conversion->allocates = *format == 'm';
  format = __parse_length_modifier(format + conversion->allocates, &conversion->length);
  char kind = *format++;
  if (kind == 'C' || kind == 'S') conversion->length.is_long = true;
  conversion->kind = kind = tolower(kind);
  if (!kind || !strchr("diuoxbpaefgcs[n%", kind)) return NULL;
  if (kind == '[') {
    conversion->set = format;
    format += *format == '^';
    if (!*format || !(conversion->set_end = strchr(format + 1, ']'))) return NULL;
    format = conversion->set_end + 1;
  }
  if (*width == 0) *width = kind == 'c' ? 1 : SIZE_MAX;
  conversion->target = !is_wanted || kind == '%' ? NULL
                       : number                  ? numbered_argument(all, number)
                                                 : va_arg(*next, void *);
  return format;
}

static enum outcome match_literal(struct scanner *scanner, int wanted) {
  if (peek(scanner) != wanted) return peek(scanner) == EOF ? INPUT_FAILED : MISMATCHED;
  advance(scanner);
  return MATCHED;
}

static enum outcome convert(struct scanner *scanner, const struct conversion *conversion,
                            size_t width) {
  char kind = conversion->kind;
  if (kind == 'n') {
    if (conversion->target)
      __store_integer(conversion->target, conversion->length.integer_size, scanner->consumed);
    return MATCHED;
  }
  if (kind != 'c' && kind != '[') skip_spaces(scanner);
  if (peek(scanner) == EOF) return INPUT_FAILED;
  scanner->width = width;
  scanner->field.size = 0;
  bool has_matched;
  switch (kind) {
  case '%': return match_literal(scanner, '%');
  case 'c':
  case 's':
  case '[': has_matched = scan_text(scanner, conversion); break;
  case 'a':
  case 'e':
  case 'f':
  case 'g': has_matched = scan_float(scanner, conversion); break;
  default: has_matched = scan_integer(scanner, conversion);
  }
  return scanner->field.has_failed ? INPUT_FAILED : has_matched ? MATCHED : MISMATCHED;
}

int __scan(const struct source *source, const char *format, va_list list) {
  struct scanner scanner = {
      .source = source,
      .look_ahead = NOT_READ,
      .field = {.bytes = scanner.field.initial, .capacity = sizeof scanner.field.initial}};
  va_list next;
  va_copy(next, list);
  int assigned = 0;
  enum outcome outcome = MATCHED;
  while (*format && outcome == MATCHED) {
    scanner.width = SIZE_MAX;
    int character = next_format_character(&scanner, &format);
    if (is_space(&scanner, character)) {
      skip_spaces(&scanner);
    } else if (character != '%') {
      outcome = match_literal(&scanner, character);
    } else {
      struct conversion conversion;
      size_t width;
      if (!(format = parse_conversion(format, &conversion, &width, list, &next))) break;
      outcome = convert(&scanner, &conversion, width);
      assigned += outcome == MATCHED && conversion.target && conversion.kind != 'n';
    }
  }
  va_end(next);
  if (scanner.look_ahead >= 0) source->unget(source->state, scanner.look_ahead);
  if (scanner.field.bytes != scanner.field.initial) free(scanner.field.bytes);
  return outcome == INPUT_FAILED && assigned == 0 ? EOF : assigned;
}

static int get_from_stream(void *stream) {
  return stream_get(stream);
}

static void unget_to_stream(void *stream, int byte) {
  __stream_unget(stream, byte);
}

int vfscanf(FILE *stream, const char *format, va_list list) {
  LOCK_STREAM(stream);
  return __scan(&(struct source){get_from_stream, unget_to_stream, stream, false}, format, list);
}

/* The string is never measured, so scanning a long one piece by piece takes linear time. */
static int get_from_string(void *state) {
  const unsigned char **cursor = state;
  return **cursor ? *(*cursor)++ : EOF;
}

static void unget_to_string(void *state, int byte) {
  --*(const char **)state;
}

int vsscanf(const char *text, const char *format, va_list list) {
  return __scan(&(struct source){get_from_string, unget_to_string, &text, false}, format, list);
}

int vscanf(const char *format, va_list list) {
  return vfscanf(stdin, format, list);
}

int scanf(const char *format, ...) {
  RETURN_WITH_LIST(format, vfscanf(stdin, format, list));
}

int fscanf(FILE *stream, const char *format, ...) {
  RETURN_WITH_LIST(format, vfscanf(stream, format, list));
}

int sscanf(const char *text, const char *format, ...) {
  RETURN_WITH_LIST(format, vsscanf(text, format, list));
}
