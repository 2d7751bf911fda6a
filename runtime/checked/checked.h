/* What checked code and its runtime share. src/opt/checked/runtime.ts has the same layouts.
 *
 * The runtime also links with the system's C library, so it makes its own system calls and uses
 * only functions whose binary interface every library shares. */
#pragma once

#include "internal/syscall.h"

#define PUBLIC __attribute__((visibility("default")))
#define THREAD_LOCAL _Thread_local __attribute__((tls_model("initial-exec")))

enum { SITE_WRITES = 1, SITE_GETS_UNINITIALISED = 2 };

/* A place in the source. Its first three fields are offsets from the record, or 0. */
struct site {
  /* The function around it, or the variable that it declares. */
  int32_t name;
  /* None for a function of the C library. */
  int32_t file;
  /* The call that it was inlined at. */
  int32_t caller;
  uint32_t line;
  uint16_t column;
  /* Of the access or the operands, in bytes. */
  uint8_t size;
  uint8_t flags;
};

static inline const void *relative(const void *record, int32_t offset) {
  return offset ? (const char *)record + offset : NULL;
}

enum { DEEPEST_CALL = 511 };

struct checked_thread {
  /* The bytes of `calls` that are in use. */
  uintptr_t top;
  /* A bit for each uninitialised value that is on its way into or out of a call. */
  uintptr_t in_transit;
  /* The calls in progress. All that are deeper share the last entry. */
  const struct site *calls[DEEPEST_CALL + 1];
};

extern PUBLIC THREAD_LOCAL struct checked_thread __checked_thread;

static inline size_t call_depth(void) {
  return __checked_thread.top / sizeof(void *);
}

static inline const struct site *current_call(void) {
  return __checked_thread.top ? __checked_thread.calls[call_depth() - 1] : NULL;
}

/* A report is `begin`, any number of `say`, and `end`. Formats know %s, %zu, %lld and %p, and %B
 * for a number of bytes. */
void __report_begin(const char *format, ...);
void __report_say(const char *format, ...);
/* One line, and one more for each call that the site was inlined at. */
void __report_site(const struct site *site);
/* The site, if any, and the calls that led to it. */
void __report_stack(const struct site *site);
_Noreturn void __report_end(void);

/* A whole report with nothing to add to its stack. */
#define REPORT(site, ...) (__report_begin(__VA_ARGS__), __report_stack(site), __report_end())
