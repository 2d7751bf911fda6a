/* The contracts of printf and scanf, which depend on the format. Each gives up at a directive that
 * it does not know, or that picks its argument by number. */
#include "library.h"
#include <limits.h>
#include <stdarg.h>

/* Reads a length modifier, and returns the size of the integer that it asks for. */
static size_t read_length(const char **format) {
  const char *start = *format;
  while (**format && strchr("hlLqjzt", **format)) ++*format;
  if (*format == start) return sizeof(int);
  if (*start == 'h') return *format - start == 1 ? sizeof(short) : sizeof(char);
  return *format - start == 1 && strchr("lzt", *start) ? sizeof(long) : sizeof(long long);
}

static int read_number(const char **format) {
  unsigned number = 0;
  while (**format >= '0' && **format <= '9') number = number * 10 + *(*format)++ - '0';
  return number;
}

static int read_amount(const char **format, va_list *values) {
  if (**format != '*' || ((*format)[1] >= '0' && (*format)[1] <= '9')) return read_number(format);
  ++*format;
  return va_arg(*values, int);
}

static bool check_printed(const char **format, va_list *values) {
  *format += strspn(*format, "-+ #0'");
  read_amount(format, values);
  int precision = -1;
  if (**format == '.') {
    ++*format;
    precision = read_amount(format, values);
  }
  size_t size = read_length(format);
  char modifier = (*format)[-1], conversion = *(*format)++;
  if (conversion == 0) return false;
  if (strchr("diouxXbBc", conversion)) {
    if (size > sizeof(int) && conversion != 'c')
      (void)va_arg(*values, long long);
    else
      (void)va_arg(*values, int);
  } else if (strchr("aAeEfFgG", conversion)) {
    if (modifier == 'L')
      (void)va_arg(*values, long double);
    else if (size == sizeof(int) || size == sizeof(long))
      (void)va_arg(*values, double);
    else
      return false;
  } else if (strchr("spn", conversion)) {
    void *pointer = va_arg(*values, void *);
    if (conversion == 'n') __checked_writes(pointer, size);
    /* A null string is printed as such. */
    if (conversion == 's' && modifier != 'l' && pointer)
      __checked_text(pointer, precision < 0 ? SIZE_MAX : (size_t)precision);
  } else {
    return conversion == '%' || conversion == 'm';
  }
  return true;
}

PUBLIC void __checked_prints_list(const char *format, va_list given) {
  if (!format) return;
  __checked_text(format, SIZE_MAX);
  va_list values;
  va_copy(values, given);
  while ((format = strchr(format, '%'))) {
    format++;
    if (!check_printed(&format, &values)) break;
  }
  va_end(values);
}

PUBLIC void __checked_prints(const char *format, ...) {
  va_list values;
  va_start(values, format);
  __checked_prints_list(format, values);
  va_end(values);
}

static const char *after_set(const char *format) {
  if (*format == '^') format++;
  const char *end = *format ? strchr(format + 1, ']') : NULL;
  return end ? end + 1 : "";
}

/* Marks what the first `count` conversions stored. If `is_done` is false, they are still to run. */
static void mark_scanned(ptrdiff_t count, bool is_done, const char *format, va_list values) {
  while ((format = strchr(format, '%'))) {
    bool is_skipped = *++format == '*';
    format += is_skipped;
    int width = read_number(&format);
    bool allocates = *format == 'm';
    format += allocates;
    size_t size = read_length(&format);
    char modifier = format[-1], conversion = *format++;
    if (conversion == 0 || conversion == '$') return;
    if (conversion == '[') format = after_set(format);
    if (is_skipped || conversion == '%') continue;
    if (conversion != 'n' && count-- <= 0) return;
    void *target = va_arg(values, void *);
    if (allocates || conversion == 'p') {
      __checked_writes(target, sizeof(void *));
    } else if (strchr("diouxXbn", conversion)) {
      __checked_writes(target, size);
    } else if (strchr("aAeEfFgG", conversion)) {
      size_t usual = modifier == 'l' ? sizeof(double) : sizeof(float);
      __checked_writes(target, modifier == 'L' ? sizeof(long double) : usual);
    } else if (is_done && modifier != 'l' && (conversion == 's' || conversion == '[')) {
      __checked_wrote_text(target);
    } else if (conversion == 'c' && width <= 1 && modifier != 'l') {
      __checked_writes(target, 1);
    } else {
      __checked_entrusts(target);
    }
  }
}

PUBLIC void __checked_scanned(ptrdiff_t count, const char *format, ...) {
  va_list values;
  va_start(values, format);
  mark_scanned(count, true, format, values);
  va_end(values);
}

/* The call uses the list up, so this goes before it. */
PUBLIC void __checked_scans_list(const char *format, va_list given) {
  va_list values;
  va_copy(values, given);
  mark_scanned(INT_MAX, false, format, values);
  va_end(values);
}
