#include "check.h"
#include <stddefer.h>

static int trail;

static void note(int digit) {
  trail = trail * 10 + digit;
}

__attribute__((noinline)) static void fill(int *values, int value) {
  for (int index = 0; index < 8; index++) values[index] = value;
}

static int returns_before_running(void) {
  defer note(1);
  defer {
    defer note(2);
    note(3);
  }
  return trail;
}

/* Each way out has its own copy of the statement, whose variables must not overlap others. */
static int keeps_variables_apart(int way) {
  int sum = 0;
  {
    defer {
      int own[8];
      fill(own, 1);
      {
        int inner[8];
        fill(inner, 2);
        sum += own[7] * 10 + inner[7];
      }
    }
    if (way == 0) goto out;
    if (way == 1) goto out;
    sum = 100;
  }
out:
  return sum;
}

int main(void) {
  CHECK(returns_before_running() == 0 && trail == 321);
  trail = 0;
  for (int index = 1;; index++) {
    defer for (;;) {
      note(index);
      break;
    }
    if (index == 1) continue;
    if (index == 3) break;
  }
  CHECK(trail == 123);
  CHECK(keeps_variables_apart(0) == 12 && keeps_variables_apart(1) == 12);
  CHECK(keeps_variables_apart(2) == 112);
  return 0;
}
