#include "check.h"

static int order;

__attribute__((constructor(200))) static void second(void) {
  order = order * 10 + 2;
}

__attribute__((constructor(101))) static void first(void) {
  order = order * 10 + 1;
}

static int original(void) {
  return 7;
}

int value = 3;
int other_name(void) __attribute__((alias("original")));
extern int same_value __attribute__((alias("value")));
extern int absent __attribute__((weak));
static void also_absent(void) __attribute__((weakref("defined_nowhere")));
int length(const char *) __asm__("strlen");
static _Thread_local int per_thread[2] = {4, 5};

static int count_calls(void) {
  static int calls;
  return ++calls;
}

int main(void) {
  CHECK(order == 12 && other_name() == 7 && length("abc") == 3);
  CHECK(OPAQUE(&same_value) == OPAQUE(&value) && &absent == 0 && !also_absent);
  CHECK(per_thread[OPAQUE(1)]++ == 5 && per_thread[1] == 6);
  CHECK(count_calls() == 1 && count_calls() == 2);
}
