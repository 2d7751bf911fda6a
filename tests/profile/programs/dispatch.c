#include <stdio.h>

static int twice(int value) {
  return 2 * value;
}

static int negated(int value) {
  return -value;
}

int (*steps[])(int) = {twice, negated};

__attribute__((noinline)) void complain(int value) {
  printf("%d is too large\n", value);
}

// With an argument, it takes every way that it does not without.
int main(int count, char **arguments) {
  (void)arguments;
  long sum = 0;
  for (int index = 0; index < 1000; index++) {
    sum += steps[count > 1](index);
    switch (count > 1 ? index % 7 : 3) {
    case 1: sum++; break;
    case 3: sum += 2; break;
    case 5: sum ^= 5; break;
    default: sum--;
    }
    if (index * count > 1997) complain(index);
  }
  printf("%ld\n", sum);
}
