/* The loader's messages. */
#include "dynamic/image.h"
#include "internal/syscall.h"
#include <stdarg.h>

bool __loader_traces;

/* Returns the length, which leaves room for one more byte. */
static size_t format_into(char *message, const char *format, va_list arguments) {
  size_t length = 0;
  for (; *format; format++) {
    char buffer[24];
    char *digits = buffer + sizeof buffer - 1;
    const char *text = digits - 1;
    *digits = 0;
    if (*format != '%') {
      digits[-1] = *format;
    } else if (*++format == 's') {
      text = va_arg(arguments, const char *);
    } else {
      unsigned base = *format == 'x' ? 16 : 10;
      uintptr_t value = va_arg(arguments, uintptr_t);
      do *--digits = "0123456789abcdef"[value % base];
      while (value /= base);
      text = digits;
    }
    while (*text && length < MESSAGE_SIZE - 1) message[length++] = *text++;
  }
  return length;
}

void __loader_format(char message[MESSAGE_SIZE], const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  message[format_into(message, format, arguments)] = 0;
  va_end(arguments);
}

void __loader_print(const char *format, ...) {
  char message[MESSAGE_SIZE];
  va_list arguments;
  va_start(arguments, format);
  size_t length = format_into(message, format, arguments);
  va_end(arguments);
  message[length] = '\n';
  KERNEL(write, 2, message, length + 1);
}
