/* The printf family: output to streams, descriptors and strings. */
#include "internal/variadic.h"
#include "stdio/format.h"
#include "stdio/stream.h"
#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* Gathers the pieces, so that even an unbuffered stream usually gets one write for one call. */
struct stream_sink {
  struct sink sink;
  FILE *stream;
  bool has_failed;
  char buffer[1024];
};

static void pass_on(struct stream_sink *output, const char *bytes, size_t size) {
  if (__stream_write(output->stream, bytes, size) < size) output->has_failed = true;
}

static void overflow_to_stream(struct sink *sink, const char *bytes, size_t size) {
  struct stream_sink *output = (struct stream_sink *)sink;
  pass_on(output, output->buffer, sink->position - output->buffer);
  pass_on(output, bytes, size);
  sink->position = output->buffer;
  sink->room = sizeof output->buffer;
}

int vfprintf(FILE *stream, const char *format, va_list list) {
  LOCK_STREAM(stream);
  struct stream_sink output;
  output.sink = (struct sink){
      .position = output.buffer, .room = sizeof output.buffer, .overflow = overflow_to_stream};
  output.stream = stream;
  output.has_failed = false;
  int count = __format(&output.sink, format, list);
  pass_on(&output, output.buffer, output.sink.position - output.buffer);
  return output.has_failed ? -1 : count;
}

int vdprintf(int descriptor, const char *format, va_list list) {
  FILE stream = {.flags = STREAM_WRITABLE | STREAM_UNBUFFERED,
                 .descriptor = descriptor,
                 .cookie = &stream,
                 .functions = __descriptor_functions};
  return vfprintf(&stream, format, list);
}

static void truncate_string(struct sink *sink, const char *bytes, size_t size) {
  sink->position = mempcpy(sink->position, bytes, sink->room);
  sink->room = 0;
}

int __format_string(char *target, size_t size, bool is_wide, const char *format, va_list list) {
  struct sink sink = {.position = target,
                      .room = size ? size - 1 : 0,
                      .overflow = truncate_string,
                      .is_wide = is_wide};
  int count = __format(&sink, format, list);
  if (size > 0) *sink.position = 0;
  return count;
}

int __format_allocated(char **result, bool is_wide, const char *format, va_list list) {
  char first_try[512];
  int length = __format_string(first_try, sizeof first_try, is_wide, format, list);
  *result = length < 0 ? NULL : malloc(length + (size_t)1);
  if (!*result) return -1;
  if ((size_t)length >= sizeof first_try)
    return __format_string(*result, length + (size_t)1, is_wide, format, list);
  memcpy(*result, first_try, length + 1);
  return length;
}

int vsnprintf(char *target, size_t size, const char *format, va_list list) {
  return __format_string(target, size, false, format, list);
}

int vsprintf(char *target, const char *format, va_list list) {
  return vsnprintf(target, SIZE_MAX, format, list);
}

int vasprintf(char **target, const char *format, va_list list) {
  return __format_allocated(target, false, format, list);
}

int vprintf(const char *format, va_list list) {
  return vfprintf(stdout, format, list);
}

int printf(const char *format, ...) {
  RETURN_WITH_LIST(format, vfprintf(stdout, format, list));
}

int fprintf(FILE *stream, const char *format, ...) {
  RETURN_WITH_LIST(format, vfprintf(stream, format, list));
}

int dprintf(int descriptor, const char *format, ...) {
  RETURN_WITH_LIST(format, vdprintf(descriptor, format, list));
}

int sprintf(char *target, const char *format, ...) {
  RETURN_WITH_LIST(format, vsprintf(target, format, list));
}

int snprintf(char *target, size_t size, const char *format, ...) {
  RETURN_WITH_LIST(format, vsnprintf(target, size, format, list));
}

int asprintf(char **target, const char *format, ...) {
  RETURN_WITH_LIST(format, vasprintf(target, format, list));
}

int strfromd(char *target, size_t size, const char *format, double value) {
  return snprintf(target, size, format, value);
}

int strfromf(char *target, size_t size, const char *format, float value) {
  return snprintf(target, size, format, value);
}

int strfroml(char *target, size_t size, const char *format, long double value) {
  size_t length = strlen(format);
  char modified[length + 2];
  memcpy(modified, format, length - 1);
  memcpy(modified + length - 1, (char[]){'L', format[length - 1], 0}, 3);
  return snprintf(target, size, modified, value);
}

char *gcvt(double value, int digits, char *target) {
  sprintf(target, "%.*g", MIN(digits, 17), value);
  return target;
}
