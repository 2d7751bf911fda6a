#include "check.h"

struct Pair {
  int first, second;
};

static int firsts(struct Pair left, struct Pair right) {
  return left.first * 10 + right.first;
}

static int leave_early(int value) {
  return 1 + ({
           if (value) return -1;
           2;
         });
}

int main(void) {
  CHECK(leave_early(0) == 3 && leave_early(1) == -1);
  CHECK(firsts(({
                 struct Pair pair = {1};
                 pair;
               }),
               ({
                 struct Pair pair = {2};
                 pair;
               })) == 12);
  CHECK(OPAQUE(5) + ({
          __label__ again;
          int count = 0;
        again:
          if (++count < 3) goto again;
          count;
        }) ==
        8);
}
