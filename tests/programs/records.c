#include "check.h"

struct Small {
  char tag;
  double value;
};

struct Large {
  long items[9];
};

static struct Small swap(struct Small small) {
  return (struct Small){small.value, small.tag};
}

static struct Large reverse(struct Large large) {
  struct Large result;
  for (int index = 0; index < 9; index++) result.items[index] = large.items[8 - index];
  large.items[0] = -1;
  return result;
}

__attribute__((const, noinline)) static struct Large filled(long value) {
  return (struct Large){{[0 ... 8] = value}};
}

int main(void) {
  struct Small small = {1, 2}, other;
  other = small = swap(small);
  CHECK(other.tag == 2 && other.value == 1 && swap(swap(small)).tag == 2);
  CHECK((OPAQUE(0) ? small : swap(small)).tag == 1);
  small = (struct Small){small.value, small.tag};
  CHECK(small.tag == 1 && small.value == 2);

  struct Large large = {{1, 2, 3}};
  CHECK(reverse(large).items[8] == 1 && large.items[0] == 1);
  large = reverse(large);
  CHECK(large.items[6] == 3 && large.items[2] == 0 && filled(4).items[7] == 4);
}
