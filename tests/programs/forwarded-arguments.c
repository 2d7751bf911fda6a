// __builtin_va_arg_pack, as gnulib's wrapper of `error` and GCC's manual use
// it.
#include "check.h"
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define INLINE static inline __attribute__((always_inline))

struct Triple {
  long items[3];
};

static char text[64];

INLINE int format(const char *pattern, ...) {
  static int calls;
  snprintf(text, sizeof text, pattern, __builtin_va_arg_pack());
  return ++calls * 10 + __builtin_va_arg_pack_len();
}

INLINE int format_after_number(const char *pattern, ...) {
  return format(pattern, 7, __builtin_va_arg_pack());
}

static long last_item(int unused, ...) {
  va_list values;
  va_start(values, unused);
  long item = va_arg(values, struct Triple).items[2];
  va_end(values);
  return item;
}

extern inline __attribute__((gnu_inline, always_inline)) struct Triple
twice(int first, ...) {
  return (struct Triple){{first, last_item(0, __builtin_va_arg_pack()),
                          last_item(1, __builtin_va_arg_pack())}};
}

int main(void) {
  CHECK(format("plain") == 10 && strcmp(text, "plain") == 0);
  CHECK(format("%s %.1f %lld", "a", 1.5f, 1LL << 40) == 23);
  CHECK(strcmp(text, "a 1.5 1099511627776") == 0);
  CHECK(format_after_number("%d%c", 'x') == 32 && strcmp(text, "7x") == 0);
  struct Triple result = twice(4, (struct Triple){{1, 2, 3}});
  CHECK(result.items[0] == 4 && result.items[1] == 3 && result.items[2] == 3);
}
