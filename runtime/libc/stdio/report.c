/* Messages on standard error: perror, assert, and the BSD and GNU reporting functions. */
#include "internal/variadic.h"
#include "stdio/stream.h"
#include <assert.h>
#include <err.h>
#include <errno.h>
#include <error.h>
#include <stdlib.h>
#include <string.h>

void perror(const char *prefix) {
  bool has_prefix = prefix && *prefix;
  fprintf(stderr, "%s%s%m\n", has_prefix ? prefix : "", has_prefix ? ": " : "");
}

void __assert_fail(const char *condition, const char *file, unsigned line, const char *function) {
  fprintf(stderr, "%s: %s:%u: %s: Assertion `%s' failed.\n", program_invocation_short_name, file,
          line, function, condition);
  abort();
}

static void report(const char *description, const char *format, va_list list) {
  LOCK_STREAM(stderr);
  fprintf(stderr, "%s: ", program_invocation_short_name);
  if (format) vfprintf(stderr, format, list);
  fprintf(stderr, "%s%s\n", format && description ? ": " : "", description ? description : "");
}

void vwarn(const char *format, va_list list) {
  report(strerror(errno), format, list);
}

void vwarnx(const char *format, va_list list) {
  report(NULL, format, list);
}

void verr(int status, const char *format, va_list list) {
  vwarn(format, list);
  exit(status);
}

void verrx(int status, const char *format, va_list list) {
  vwarnx(format, list);
  exit(status);
}

void warn(const char *format, ...) {
  CALL_WITH_LIST(format, vwarn(format, list));
}

void warnx(const char *format, ...) {
  CALL_WITH_LIST(format, vwarnx(format, list));
}

void err(int status, const char *format, ...) {
  CALL_WITH_LIST(format, verr(status, format, list));
}

void errx(int status, const char *format, ...) {
  CALL_WITH_LIST(format, verrx(status, format, list));
}

unsigned error_message_count;

static void report_at(int status, int number, const char *file, unsigned line, const char *format,
                      va_list list) {
  fflush(stdout);
  if (file)
    fprintf(stderr, "%s:%s:%u: ", program_invocation_name, file, line);
  else
    fprintf(stderr, "%s: ", program_invocation_name);
  vfprintf(stderr, format, list);
  fprintf(stderr, number ? ": %s\n" : "\n", strerror(number));
  error_message_count++;
  if (status) exit(status);
}

void error(int status, int number, const char *format, ...) {
  CALL_WITH_LIST(format, report_at(status, number, NULL, 0, format, list));
}

void error_at_line(int status, int number, const char *file, unsigned line, const char *format,
                   ...) {
  CALL_WITH_LIST(format, report_at(status, number, file, line, format, list));
}
