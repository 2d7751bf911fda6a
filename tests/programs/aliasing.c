#include "check.h"

union Pun {
  float real;
  unsigned bits;
  unsigned short halves[2];
};

struct Tagged {
  int tag;

  union {
    double real;

    struct {
      int low, high;
    };
  };
};

typedef short __attribute__((may_alias)) AnyShort;

__attribute__((noinline)) static unsigned through_union(union Pun *pun, int index) {
  pun->real = 1;
  pun->halves[index] = 0x4000;
  return pun->bits;
}

__attribute__((noinline)) static int through_anonymous(struct Tagged *one, struct Tagged *two) {
  one->high = 0;
  two->real = 2;
  return one->high;
}

__attribute__((noinline)) static int through_anything(int *number, AnyShort *half, char *byte) {
  *number = 0;
  *half = 0x100;
  int before = *number;
  *byte = 1;
  return before + *number;
}

// A store gives allocated memory a new type, so the last one here is not redundant.
__attribute__((noinline)) static void through_reuse(int *number, double *real) {
  int saved = *number;
  *real = 0;
  *number = saved;
}

int main(void) {
  int *allocated = __builtin_malloc(sizeof(double));
  *allocated = 5;
  through_reuse(allocated, OPAQUE((void *)allocated));
  CHECK(*allocated == 5);

  union Pun pun;
  struct Tagged tagged;
  int number;
  CHECK(through_union(&pun, 1) == 0x40000000);
  CHECK(through_anonymous(&tagged, &tagged) == 0x40000000);
  CHECK(through_anything(&number, (AnyShort *)&number, (char *)&number) == 0x201);
}
