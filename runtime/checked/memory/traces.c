/* Keeps each distinct call stack of an allocation or a release once. */
#include "objects.h"

enum { LONGEST_TRACE = 12, MOST_TRACES = 1 << 18, BUCKETS = 1 << 14 };

struct trace {
  /* Two stacks with one 64-bit hash are taken to be the same. */
  uint64_t hash;
  uint32_t next_in_bucket, length;
  const struct site *calls[LONGEST_TRACE];
};

static struct trace *traces;
static uint32_t count;
static uint32_t buckets[BUCKETS];

static NOINLINE uint32_t add_trace(uint32_t *bucket, uint64_t hash, const struct site **calls,
                                   size_t length) {
  if (!traces) traces = __arena_allocate(MOST_TRACES * sizeof *traces);
  if (!traces || count == MOST_TRACES - 1) return 0;
  traces[++count] = (struct trace){hash, *bucket, length, {0}};
  memcpy(traces[count].calls, calls, length * sizeof *calls);
  return *bucket = count;
}

uint32_t __trace_record(void) {
  size_t depth = call_depth(), length = MIN(depth, LONGEST_TRACE);
  if (length == 0) return 0;
  const struct site **calls = __checked_thread.calls + depth - length;
  uint64_t hash = 0;
  for (size_t index = 0; index < length; index++)
    hash = (hash << 19 | hash >> 45) + (uintptr_t)calls[index];
  uint32_t *bucket = &buckets[(hash * 0x9e3779b97f4a7c15 >> 40) % BUCKETS];
  for (uint32_t trace = *bucket; trace; trace = traces[trace].next_in_bucket) {
    if (traces[trace].hash == hash) return trace;
  }
  return add_trace(bucket, hash, calls, length);
}

uint32_t __trace_count(void) {
  return count + 1;
}

void __report_trace(uint32_t trace) {
  if (trace == 0 || trace > count) return __report_say("    in code that is not checked");
  for (size_t index = traces[trace].length; index-- > 0;) __report_site(traces[trace].calls[index]);
}
