#include "check.h"

static int trail;

static void note(int *value) {
  trail = trail * 10 + *value;
}

#define NOTED __attribute__((cleanup(note)))

static int returns_before_cleaning(void) {
  NOTED int outer = 1;
  NOTED int inner = 2;
  return trail;
}

int main(void) {
  CHECK(returns_before_cleaning() == 0 && trail == 21);
  trail = 0;
  for (int index = 1;; index++) {
    NOTED int value = index;
    if (index == 1) continue;
    if (index == 3) break;
  }
  CHECK(trail == 123);
  trail = 0;
  {
    NOTED int outer = 4;
    {
      NOTED int inner = 5;
      goto out;
    }
  out:
    CHECK(trail == 5);
  }
  CHECK(trail == 54);
}
