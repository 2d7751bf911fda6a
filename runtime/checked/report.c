/* Writes a report to standard error and ends the program. It uses neither stdio nor malloc, whose
 * state the fault may have damaged. */
#include "checked.h"
#include <stdarg.h>
#include <stdio.h>

enum { FAULT_STATUS = 70, MOST_SHOWN_CALLS = 32, BUFFER_SIZE = 4096 };

THREAD_LOCAL struct checked_thread __checked_thread;

static char buffer[BUFFER_SIZE];
static size_t buffered;

static void flush(void) {
  KERNEL(write, 2, buffer, buffered);
  buffered = 0;
}

static void put(char character) {
  if (buffered == BUFFER_SIZE) flush();
  buffer[buffered++] = character;
}

static void put_text(const char *text) {
  while (*text) put(*text++);
}

static void put_number(uint64_t number, unsigned base) {
  if (number >= base) put_number(number / base, base);
  put("0123456789abcdef"[number % base]);
}

static void put_formatted(const char *format, va_list values) {
  for (; *format; format++) {
    if (*format != '%') {
      put(*format);
      continue;
    }
    while (*++format == 'z' || *format == 'l') continue;
    if (*format == 's') {
      put_text(va_arg(values, const char *));
    } else if (*format == 'p') {
      put_text("0x");
      put_number((uintptr_t)va_arg(values, void *), 16);
    } else if (*format == 'd') {
      int64_t number = va_arg(values, int64_t);
      if (number < 0) put('-');
      put_number(number < 0 ? -(uint64_t)number : (uint64_t)number, 10);
    } else {
      size_t count = va_arg(values, size_t);
      put_number(count, 10);
      if (*format == 'B') put_text(count == 1 ? " byte" : " bytes");
    }
  }
}

/* The first thread to find a fault reports it; any other waits for the end. */
static void take_turn(void) {
  static struct checked_thread *reporter;
  struct checked_thread *earlier = NULL;
  if (__atomic_compare_exchange_n(&reporter, &earlier, &__checked_thread, false, __ATOMIC_ACQUIRE,
                                  __ATOMIC_RELAXED))
    return;
  if (earlier == &__checked_thread) __report_end();
  for (;;) KERNEL(sched_yield);
}

void __report_begin(const char *format, ...) {
  take_turn();
  put_text("error: ");
  va_list values;
  va_start(values, format);
  put_formatted(format, values);
  va_end(values);
  put('\n');
}

void __report_say(const char *format, ...) {
  va_list values;
  va_start(values, format);
  put_formatted(format, values);
  va_end(values);
  put('\n');
}

void __report_site(const struct site *site) {
  for (; site; site = relative(site, site->caller)) {
    const char *name = relative(site, site->name), *file = relative(site, site->file);
    size_t line = site->line, column = site->column;
    if (file && name)
      __report_say("    at %s:%zu:%zu in %s", file, line, column, name);
    else if (file)
      __report_say("    at %s:%zu:%zu", file, line, column);
    else if (name)
      __report_say("    in %s", name);
  }
}

void __report_stack(const struct site *site) {
  __report_site(site);
  size_t depth = call_depth();
  for (size_t shown = 0; shown < MIN(depth, MOST_SHOWN_CALLS); shown++) {
    __report_site(__checked_thread.calls[depth - 1 - shown]);
    if (depth - 1 - shown == DEEPEST_CALL) __report_say("    ...");
  }
  if (depth > MOST_SHOWN_CALLS) __report_say("    ...");
}

/* What the program has printed so far comes out first, unless another thread is printing. */
void __report_end(void) {
  static bool is_ending;
  if (!is_ending) {
    is_ending = true;
    if (ftrylockfile(stdout) == 0) fflush(stdout);
  }
  flush();
  for (;;) KERNEL(exit_group, FAULT_STATUS);
}
