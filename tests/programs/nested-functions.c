#include "check.h"
#include <stdarg.h>

struct pair {
  long low, high;
};
struct big {
  long part[5];
};

static int outer_variables(int parameter, struct big large, int length) {
  int sum = 0, array[length][length];
  auto int is_odd(int);
  int is_even(int n) { return n == 0 ? ++sum : is_odd(n - 1); }
  int is_odd(int n) { return n == 0 ? 0 : is_even(n - 1); }
  int *outer_address(void) { return &sum; }
  int middle(int step) {
    int inner(void) { return array[1][1] = parameter++ + step + large.part[4] + is_even(4); }
    return inner() + sizeof array[0];
  }
  CHECK(middle(10) == 1 + 10 + 100 + 1 + 3 * sizeof(int));
  CHECK(array[1][1] == 112 && parameter == 2 && outer_address() == &sum);
  return sum;
}

static int leave(int depth, int length) {
  __label__ out;
  int count = 0;
  char kept[length];
  char *allocated = __builtin_alloca(length);
  kept[0] = allocated[0] = 7;
  void descend(int n) {
    if (++count, n == 0) goto out;
    descend(n - 1);
  }
  descend(depth);
  return -1;
out:
  // A call that would overwrite the arrays if the jump had freed them.
  printf("%.0s", OPAQUE(&kept[0]));
  return count + kept[0] + allocated[0];
}

static int leave_within_expression(int base) {
  return OPAQUE(base) * 2 + ({
           __label__ out;
           int result = 1;
           void stop(void) {
             result = 5;
             goto out;
           }
           stop();
           result = 9;
         out:;
           result;
         });
}

#ifndef __wasm__
// Knuth's man-or-boy test: every run of `a` has a `b` of its own.
typedef int thunk(void);
static int a(int k, thunk *x1, thunk *x2, thunk *x3, thunk *x4, thunk *x5) {
  int b(void) { return a(--k, b, x1, x2, x3, x4); }
  return k <= 0 ? x4() + x5() : b();
}

static void pointers(long bias) {
  int one(void) { return 1; }
  int minus_one(void) { return -1; }
  int zero(void) { return 0; }
  CHECK(a(12, one, minus_one, minus_one, one, zero) == -291);

  struct big crowded(long a, long b, long c, struct pair d, double e, struct pair f, long g, long h) {
    return (struct big){{a + b + c, d.high, e, f.low + f.high, g * h + bias}};
  }
  struct big got = OPAQUE(&crowded)(1, 2, 3, (struct pair){4, 5}, 6, (struct pair){7, 8}, 9, 10);
  CHECK(got.part[0] == 6 && got.part[1] == 5 && got.part[2] == 6 && got.part[3] == 15);
  CHECK(got.part[4] == 1090 && OPAQUE(&crowded) == crowded);

  double total(int count, ...) {
    va_list list;
    va_start(list, count);
    double sum = bias;
    while (count-- > 0) sum += va_arg(list, int), sum += va_arg(list, double);
    return sum;
  }
  CHECK(OPAQUE(&total)(2, 1, 0.5, 2, 0.25) == 1003.75 && total(1, 1, 1.0) == 1002);
}
#endif

int main(void) {
  CHECK(outer_variables(1, (struct big){{[4] = 100}}, 3) == 1);
  CHECK(leave(10, 100) == 25);
  CHECK(leave_within_expression(10) == 25);
  int twice(int n) { return 2 * n; }
  CHECK(OPAQUE(&twice)(4) == 8);
#ifndef __wasm__
  pointers(1000);
#endif
}
