#include "check.h"

void never_defined(void);

static inline void needs_what_is_missing(void) {
  never_defined();
}

static int duff(int count) {
  int total = 0, rounds = (count + 2) / 3;
  switch (count % 3) {
    do {
    case 0: total++;
    case 2: total++;
    case 1: total++;
    } while (--rounds > 0);
  }
  return total;
}

static int ranges(unsigned value) {
  switch (value) {
  case 0x7ffffff0 ... 0x8000000f: return 1;
  case -1u: return 2;
  }
  return 0;
}

static int into_dead_code(int value) {
  if (value) goto inside;
  if (0) {
    never_defined();
  inside:
    return 1;
  }
  return 0;
}

static int interpret(const char *code) {
  static void *const handlers[] = {&&stop, &&increment, &&twice};
  static const int offsets[] = {0, &&twice - &&increment};
  int value = 0;
  goto *handlers[*code++];
increment:
  value++;
  goto *handlers[*code++];
twice:
  value *= 2;
  if (value == 4) goto *(&&increment + offsets[1]);
  goto *handlers[*code++];
stop:
  return value;
}

int main(void) {
  if (sizeof(int) == 3) needs_what_is_missing();
  CHECK(0 && (never_defined(), 1) || 1);
  CHECK(duff(7) == 7 && duff(9) == 9 && duff(2) == 2);
  CHECK(ranges(0x7fffffff) == 1 && ranges(0x80000000) == 1 && ranges(-1) == 2 && !ranges(0));
  CHECK(into_dead_code(1) == 1 && into_dead_code(0) == 0);
  CHECK(interpret("\1\1\2\1") == 9);

  int sum = 0;
  for (int index = 0;; index++) {
    if (index % 2) continue;
    do {
      if (index == 4) continue;
      sum += index;
    } while (0);
    if (index == 6) break;
  }
  CHECK(sum == 8);
  CHECK((sum++ ?: 5) == 8 && (sum < 0 ? 1 : sum < 5 ? 2 : 3) == 3);
  CHECK(__builtin_expect(!sum, 0) == 0 && !__builtin_expect(sum == 0 || sum == 1, 1));
}
