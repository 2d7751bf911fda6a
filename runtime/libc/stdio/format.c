/* printf's format language: directives, arguments, integers and text. */
#include "stdio/format.h"
#include <errno.h>
#include <limits.h>
#include <string.h>

/* With more, the length of a number could overflow a ptrdiff_t of 32 bits. */
enum { LARGEST_NARROW_PRECISION = INT_MAX - 8192 };

NOINLINE void __emit(struct sink *sink, const char *bytes, size_t size) {
  sink->count += size;
  if (UNLIKELY(size > sink->room)) {
    sink->overflow(sink, bytes, size);
    return;
  }
  char *position = sink->position;
  sink->position += size;
  sink->room -= size;
  if (size == 1)
    *position = *bytes;
  else if (size > 0)
    memcpy(position, bytes, size);
}

void __emit_repeated(struct sink *sink, char byte, ptrdiff_t count) {
  if (count <= 0) return;
  char block[256];
  memset(block, byte, MIN((size_t)count, sizeof block));
  for (; count > 0; count -= sizeof block) __emit(sink, block, MIN((size_t)count, sizeof block));
}

ptrdiff_t __begin_field(struct sink *sink, int flags, int width, const char *prefix,
                        size_t prefix_length, size_t length) {
  ptrdiff_t padding = width - (ptrdiff_t)(prefix_length + length);
  if (padding > 0 && !(flags & (FORMAT_LEFT | FORMAT_ZEROS))) __emit_repeated(sink, ' ', padding);
  if (prefix_length > 0) __emit(sink, prefix, prefix_length);
  if (flags & FORMAT_LEFT) return padding;
  if (flags & FORMAT_ZEROS) __emit_repeated(sink, '0', padding);
  return 0;
}

/* A number too large for an int comes out as INT_MAX, which makes the whole output too long. */
static NOINLINE int parse_count(const char **text) {
  int64_t value = 0;
  for (; **text >= '0' && **text <= '9'; ++*text) value = MIN(value * 10 + **text - '0', INT_MAX);
  return value;
}

/* The "3$" that names an argument. */
static inline int parse_source(const char **text) {
  if (**text < '1' || **text > '9') return NEXT_ARGUMENT;
  const char *end = *text;
  int number = parse_count(&end);
  if (*end != '$') return NEXT_ARGUMENT;
  *text = end + 1;
  return number;
}

const char *__parse_length_modifier(const char *text, struct length_modifier *length) {
  *length = (struct length_modifier){0};
  switch (*text++) {
  case 'h': length->integer_size = *text == 'h' ? 1 : 2; return text + (*text == 'h');
  case 'l':
    if (*text != 'l') {
      *length = (struct length_modifier){sizeof(long), true, false};
      return text;
    }
    text++;
    __attribute__((fallthrough));
  case 'L':
  case 'q': *length = (struct length_modifier){sizeof(long long), true, true}; return text;
  case 'j': length->integer_size = sizeof(intmax_t); return text;
  case 'z':
  case 'Z':
  case 't': length->integer_size = sizeof(size_t); return text;
  case 'w': {
    bool is_fast = *text == 'f';
    text += is_fast;
    int size = parse_count(&text) / 8;
    length->integer_size =
        is_fast && (size == 2 || size == 4) ? sizeof(int_fast32_t) : (size_t)size;
    return text;
  }
  default: return text - 1;
  }
}

static inline int flag_for(char character) {
  enum { IGNORED = 32 };

  static const char flags['0' - ' ' + 1] = {
      [0] = FORMAT_SPACE,        ['#' - ' '] = FORMAT_ALTERNATE, ['\'' - ' '] = IGNORED,
      ['+' - ' '] = FORMAT_PLUS, ['-' - ' '] = FORMAT_LEFT,      ['0' - ' '] = FORMAT_ZEROS};
  unsigned index = character - ' ';
  return index < sizeof flags ? flags[index] : 0;
}

/* Parses from just after the '%', and stops at the conversion character. */
static const char *parse_directive(const char *text, struct directive *directive) {
  directive->flags = directive->width = directive->width_source = directive->precision_source = 0;
  directive->precision = -1;
  directive->value_source = NEXT_ARGUMENT;
  if (*text < 'A') {
    directive->value_source = parse_source(&text);
    for (int flag; (flag = flag_for(*text)); text++) directive->flags |= flag;
    if (*text == '*') {
      text++;
      directive->width_source = parse_source(&text);
    } else {
      directive->width = parse_count(&text);
    }
    if (text[0] == '.' && text[1] == '*') {
      text += 2;
      directive->precision_source = parse_source(&text);
    } else if (*text == '.') {
      text++;
      directive->precision = parse_count(&text);
    }
  }
  text = __parse_length_modifier(text, &directive->length);
  directive->conversion = *text;
  return text;
}

enum argument_type { TYPE_INT, TYPE_INT64, TYPE_POINTER, TYPE_DOUBLE, TYPE_LONG_DOUBLE, TYPE_NONE };

union argument {
  int64_t integer;
  void *pointer;
  double as_double;
  long double as_long_double;
};

struct arguments {
  va_list list;
  /* Filled beforehand if the format numbers its arguments. */
  union argument *numbered;
  int next_number;
};

static inline enum argument_type type_of(const struct directive *directive) {
  switch (directive->conversion) {
  case 'd':
  case 'i':
  case 'u':
  case 'o':
  case 'x':
  case 'X':
  case 'b':
  case 'B': return directive->length.integer_size == 8 ? TYPE_INT64 : TYPE_INT;
  case 'c':
  case 'C': return TYPE_INT;
  case 's':
  case 'S':
  case 'p':
  case 'n': return TYPE_POINTER;
  case 'a':
  case 'A':
  case 'e':
  case 'E':
  case 'f':
  case 'F':
  case 'g':
  case 'G': return directive->length.is_long_double ? TYPE_LONG_DOUBLE : TYPE_DOUBLE;
  default: return TYPE_NONE;
  }
}

static void fetch(struct arguments *arguments, int source, enum argument_type type,
                  union argument *value) {
  if (arguments->numbered) {
    *value = arguments->numbered[source == NEXT_ARGUMENT ? arguments->next_number++ : source - 1];
  } else if (type == TYPE_INT) {
    value->integer = va_arg(arguments->list, int);
  } else if (type == TYPE_POINTER) {
    value->pointer = va_arg(arguments->list, void *);
  } else if (type == TYPE_INT64) {
    value->integer = va_arg(arguments->list, int64_t);
  } else if (type == TYPE_DOUBLE) {
    value->as_double = va_arg(arguments->list, double);
  } else {
    value->as_long_double = va_arg(arguments->list, long double);
  }
}

static void format_integer(struct sink *sink, const struct directive *directive, uint64_t value) {
  char conversion = directive->conversion, prefix[3], digits[64], *end = digits + sizeof digits,
       *start = end;
  int flags = directive->flags, precision = directive->precision, prefix_length = 0;
  int size = directive->length.integer_size, unused_bits = 64 - 8 * (size ? size : 4);
  bool is_signed = conversion == 'd' || conversion == 'i';
  value <<= unused_bits;
  bool is_negative = is_signed && (int64_t)value < 0;
  value = (is_negative ? -value : value) >> unused_bits;
  if (is_signed || conversion == 'p') {
    prefix[0] = sign_for(flags, is_negative);
    prefix_length = prefix[0] != 0;
  }

  if (is_signed || conversion == 'u') {
    if (value != 0 || precision != 0) start = __format_decimal(end, value);
  } else {
    int bits = conversion == 'o' ? 3 : (conversion | 32) == 'b' ? 1 : 4;
    const char *alphabet = conversion == 'X' ? "0123456789ABCDEF" : "0123456789abcdef";
    for (uint64_t rest = value; rest; rest >>= bits) *--start = alphabet[rest & ((1 << bits) - 1)];
    if ((value == 0 && precision != 0) || (bits == 3 && flags & FORMAT_ALTERNATE))
      *--start = '0';
    else if (value != 0 && flags & FORMAT_ALTERNATE) {
      prefix[prefix_length++] = '0';
      prefix[prefix_length++] = conversion == 'p' ? 'x' : conversion;
    }
  }
  ptrdiff_t length = end - start, trailing = 0;
  if (precision >= 0) flags &= ~FORMAT_ZEROS;
  if (prefix_length || directive->width)
    trailing =
        __begin_field(sink, flags, directive->width, prefix, prefix_length, MAX(length, precision));
  if (precision > length) __emit_repeated(sink, '0', precision - length);
  __emit(sink, start, length);
  if (trailing > 0) __emit_repeated(sink, ' ', trailing);
}

/* Emits bytes that are already in the output's encoding. */
static void format_bytes(struct sink *sink, const struct directive *directive, const char *text,
                         size_t size) {
  size_t length = size;
  for (size_t index = 0; sink->is_wide && index < size; index++)
    length -= is_utf8_continuation(text[index]);
  sink->continuation_bytes += size - length;
  if (directive->width == 0) {
    __emit(sink, text, size);
    return;
  }
  ptrdiff_t trailing =
      __begin_field(sink, directive->flags & FORMAT_LEFT, directive->width, NULL, 0, length);
  __emit(sink, text, size);
  __emit_repeated(sink, ' ', trailing);
}

static void format_string(struct sink *sink, const struct directive *directive, const char *text) {
  size_t limit = directive->precision < 0 ? SIZE_MAX : (size_t)directive->precision, size = 0;
  if (!text) text = limit >= 6 ? "(null)" : "";
  if (limit == SIZE_MAX) {
    size = strlen(text);
  } else {
    for (; limit > 0 && text[size]; limit--) {
      do size++;
      while (sink->is_wide && is_utf8_continuation(text[size]));
    }
  }
  format_bytes(sink, directive, text, size);
}

/* Takes `count` characters, or up to the terminator if that is SIZE_MAX. */
static bool format_wide(struct sink *sink, const struct directive *directive, const wchar_t *text,
                        size_t count) {
  size_t limit = directive->precision < 0 || count == 1 ? SIZE_MAX : (size_t)directive->precision;
  size_t length = 0, taken = 0;
  char bytes[MB_LEN_MAX];
  for (; taken < count && length < limit && (text[taken] || count == 1); taken++) {
    size_t size =
        sink->is_wide ? __utf8_encode(bytes, text[taken]) : wcrtomb(bytes, text[taken], NULL);
    if (size == ENCODING_ERROR) return false;
    if (sink->is_wide) {
      sink->continuation_bytes += size - 1;
      size = 1;
    }
    if (size > limit - length) break;
    length += size;
  }
  ptrdiff_t trailing =
      __begin_field(sink, directive->flags & FORMAT_LEFT, directive->width, NULL, 0, length);
  for (size_t index = 0; index < taken; index++)
    __emit(sink, bytes, __utf8_encode(bytes, text[index]));
  __emit_repeated(sink, ' ', trailing);
  return true;
}

void __store_integer(void *target, int size, uint64_t value) {
  if (size == 1)
    *(uint8_t *)target = value;
  else if (size == 2)
    *(uint16_t *)target = value;
  else if (size == 8)
    *(uint64_t *)target = value;
  else
    *(uint32_t *)target = value;
}

static bool convert(struct sink *sink, struct directive *directive, enum argument_type type,
                    union argument *value) {
  char conversion = directive->conversion, text[UNKNOWN_ERROR_SIZE];
  bool is_wide = directive->length.is_long || conversion < 'a';
  switch (conversion) {
  case 'c':
  case 'C':
    if (is_wide) return format_wide(sink, directive, &(wchar_t){value->integer}, 1);
    text[0] = value->integer;
    format_bytes(sink, directive, text, 1);
    break;
  case 's':
  case 'S':
    if (is_wide && value->pointer) return format_wide(sink, directive, value->pointer, SIZE_MAX);
    format_string(sink, directive, value->pointer);
    break;
  case 'p':
    directive->flags |= FORMAT_ALTERNATE;
    directive->length.integer_size = sizeof(void *);
    if (value->pointer)
      format_integer(sink, directive, (uintptr_t)value->pointer);
    else
      format_bytes(sink, directive, "(nil)", 5);
    break;
  case 'n':
    __store_integer(value->pointer, directive->length.integer_size,
                    sink->count - sink->continuation_bytes);
    break;
  case 'm': format_string(sink, directive, strerror_r(errno, text, sizeof text)); break;
  default:
    if (type >= TYPE_DOUBLE)
      __format_float(sink, directive, value);
    else
      format_integer(sink, directive, value->integer);
  }
  return true;
}

static int format_numbered(struct sink *sink, const char *format, struct arguments *arguments);

static int format_all(struct sink *sink, const char *format, struct arguments *arguments) {
  for (;;) {
    const char *start = format;
    while (*start && *start != '%') start++;
    struct directive directive;
    directive.width = 0;
    if (start > format) format_bytes(sink, &directive, format, start - format);
    if (!*start) return sink->count > INT_MAX ? FAIL(EOVERFLOW) : (int)sink->count;

    format = parse_directive(start + 1, &directive) + 1;
    if (!directive.conversion || directive.length.integer_size > 8) return FAIL(EINVAL);
    if (directive.value_source > 0 && !arguments->numbered)
      return format_numbered(sink, start, arguments);
    union argument value;
    if (directive.width_source) {
      fetch(arguments, directive.width_source, TYPE_INT, &value);
      if (value.integer < 0) directive.flags |= FORMAT_LEFT;
      directive.width = MIN(MAX(value.integer, -value.integer), INT_MAX);
    }
    if (directive.precision_source) {
      fetch(arguments, directive.precision_source, TYPE_INT, &value);
      directive.precision = value.integer;
    }
    if (directive.width == INT_MAX) return FAIL(EOVERFLOW);
    if (sizeof(size_t) == sizeof(int) && directive.precision > LARGEST_NARROW_PRECISION) {
      bool is_only_a_limit = directive.conversion == 's' || ((directive.conversion | 32) == 'g' &&
                                                             !(directive.flags & FORMAT_ALTERNATE));
      if (!is_only_a_limit) return FAIL(EOVERFLOW);
      directive.precision = LARGEST_NARROW_PRECISION;
    }
    enum argument_type type = type_of(&directive);
    if (type != TYPE_NONE) fetch(arguments, directive.value_source, type, &value);
    if (directive.conversion == '%')
      __emit(sink, "%", 1);
    else if (type == TYPE_NONE && directive.conversion != 'm')
      __emit(sink, start, format - start);
    else if (!convert(sink, &directive, type, &value))
      return -1;
  }
}

/* Numbered arguments may come in any order, so their types are collected first. */
static NOINLINE int format_numbered(struct sink *sink, const char *format,
                                    struct arguments *arguments) {
  unsigned char types[NL_ARGMAX];
  memset(types, TYPE_INT, sizeof types);
  int count = 0, next_number = 1;
  for (const char *text = format; *text;) {
    if (*text++ != '%') continue;
    struct directive directive;
    text = parse_directive(text, &directive);
    if (*text) text++;
    enum argument_type type = type_of(&directive);
    int sources[] = {directive.width_source, directive.precision_source,
                     type == TYPE_NONE ? 0 : directive.value_source};
    for (int index = 0; index < 3; index++) {
      int number = sources[index] == NEXT_ARGUMENT ? next_number++ : sources[index];
      if (number > NL_ARGMAX) return FAIL(EINVAL);
      if (number > 0) types[number - 1] = index < 2 ? TYPE_INT : type;
      count = MAX(count, number);
    }
  }
  union argument numbered[count + 1];
  for (int index = 0; index < count; index++)
    fetch(arguments, NEXT_ARGUMENT, types[index], &numbered[index]);
  arguments->numbered = numbered;
  arguments->next_number = 0;
  return format_all(sink, format, arguments);
}

int __format(struct sink *sink, const char *format, va_list list) {
  struct arguments arguments;
  arguments.numbered = NULL;
  va_copy(arguments.list, list);
  int result = format_all(sink, format, &arguments);
  va_end(arguments.list);
  return result;
}
