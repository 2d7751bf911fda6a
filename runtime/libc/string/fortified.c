/* The checking forms that _FORTIFY_SOURCE calls. `room` is the size of the destination. */
#include "internal/libc.h"
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static void require_room(size_t needed, size_t room) {
  if (needed > room) __die("*** buffer overflow detected ***: terminated");
}

#define COUNTED(name, Pointer, Source)                                              \
  Pointer __##name##_chk(Pointer target, Source source, size_t size, size_t room) { \
    require_room(size, room);                                                       \
    return name(target, source, size);                                              \
  }

COUNTED(memcpy, void *, const void *)
COUNTED(memmove, void *, const void *)
COUNTED(mempcpy, void *, const void *)
COUNTED(memset, void *, int)
COUNTED(strncpy, char *, const char *)
COUNTED(stpncpy, char *, const char *)

char *__strcpy_chk(char *target, const char *source, size_t room) {
  return __memcpy_chk(target, source, strlen(source) + 1, room);
}

char *__stpcpy_chk(char *target, const char *source, size_t room) {
  return (char *)__mempcpy_chk(target, source, strlen(source) + 1, room) - 1;
}

char *__strncat_chk(char *target, const char *source, size_t limit, size_t room) {
  require_room(strnlen(target, room) + strnlen(source, limit) + 1, room);
  return strncat(target, source, limit);
}

char *__strcat_chk(char *target, const char *source, size_t room) {
  return __strncat_chk(target, source, strlen(source), room);
}

int __vsnprintf_chk(char *target, size_t size, int level, size_t room, const char *format,
                    va_list values) {
  (void)level;
  require_room(size, room);
  return vsnprintf(target, size, format, values);
}

int __vsprintf_chk(char *target, int level, size_t room, const char *format, va_list values) {
  int length = __vsnprintf_chk(target, room, level, room, format, values);
  if (length >= 0) require_room((size_t)length + 1, room);
  return length;
}

int __snprintf_chk(char *target, size_t size, int level, size_t room, const char *format, ...) {
  va_list values;
  va_start(values, format);
  int length = __vsnprintf_chk(target, size, level, room, format, values);
  va_end(values);
  return length;
}

int __sprintf_chk(char *target, int level, size_t room, const char *format, ...) {
  va_list values;
  va_start(values, format);
  int length = __vsprintf_chk(target, level, room, format, values);
  va_end(values);
  return length;
}
