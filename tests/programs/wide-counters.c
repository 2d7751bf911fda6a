// Counters and switches that are wider than the pointers of some targets.
#include "check.h"

static char bytes[70000];
static int numbers[70000];

__attribute__((noinline)) static long long clear(int count, long long total) {
  for (int index = 0; index < count; index++, total += 1000000) bytes[index] = 0;
  return total;
}

__attribute__((noinline)) static long long add(int count, long long total) {
  for (int index = 0; index < count; index++, total -= 1000000) numbers[index] += 3;
  return total;
}

__attribute__((noinline)) static void number(int *to, long long from, long long end) {
  for (long long at = from; at < end; at++) *to++ = at;
}

__attribute__((noinline)) static int pick(long long key) {
  switch (key) {
  case 1: return 10;
  case 2: return 27;
  case 3: return 31;
  case 4: return 48;
  case 5: return 55;
  case 6: return 60;
  default: return -1;
  }
}

int main(void) {
  CHECK(clear(OPAQUE(70000), OPAQUE(0)) == 70000000000);
  CHECK(add(OPAQUE(70000), OPAQUE(0)) == -70000000000 && numbers[69999] == 3);
  number(numbers, OPAQUE(0xfffffff0), OPAQUE(0x100000010));
  CHECK(numbers[0] == -16 && numbers[31] == 15 && numbers[32] == 3);
  CHECK(pick(OPAQUE(2)) == 27 && pick(OPAQUE(0x100000002)) == -1);
}
