/* What a C program can ask of the VM beyond plain arithmetic. Each part runs often enough to change tier. */
#include <alloca.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define APART __attribute__((noinline))
typedef int ints __attribute__((vector_size(16)));
typedef float floats __attribute__((vector_size(16)));

struct triple {
  long long a, b;
  char name[5];
};

static volatile int one = 1;
static int started;
extern int absent(void) __attribute__((weak));

__attribute__((constructor)) static void start(void) { started = 7; }

APART static double sum(int count, ...) {
  va_list list;
  va_start(list, count);
  double total = 0;
  while (count-- > 0) total += va_arg(list, int) * va_arg(list, double);
  total += va_arg(list, struct triple).b;
  va_end(list);
  return total;
}

static jmp_buf outer, inner;

static int compare_or_leave(const void *left, const void *right) {
  if (*(const int *)left == 13 || *(const int *)right == 13) longjmp(outer, 13);
  return *(const int *)left - *(const int *)right;
}

APART static int dive(int depth) {
  char room[40];
  sprintf(room, "%d", depth);
  if (depth == 0) longjmp(inner, 5);
  return dive(depth - 1) + room[0];
}

APART static int jumps(int seed) {
  int numbers[] = {4, seed, 13, 1};
  volatile int path = 0;
  int value = setjmp(outer);
  if (value) return path * 100 + value;
  path = setjmp(inner);
  if (!path) dive(seed);
  qsort(numbers, 4, sizeof *numbers, compare_or_leave);
  return -1;
}

APART static int grows(int size) {
  _Alignas(64) char aligned[3] = "ab";
  int total = (unsigned long)aligned % 64;
  for (int round = 1; round < 4; round++) {
    int cells[size * round];
    for (int index = 0; index < size * round; index++) cells[index] = index;
    total += cells[size * round - 1];
  }
  return total + strlen(strcpy(alloca(size + 3), aligned));
}

APART static int threaded(const unsigned char *code) {
  static void *const labels[] = {&&add, &&twice, &&stop};
  int value = 1;
  goto *labels[*code++];
add:
  value += 3;
  goto *labels[*code++];
twice:
  value *= 2;
  goto *labels[*code++];
stop:
  return value;
}

APART static ints vectors(ints left, floats right) {
  ints mixed = __builtin_shufflevector(left, left * left, 7, 0, 5, 2);
  return (mixed << one) + (ints)(right > 1.5f) + left / 3;
}

APART static unsigned __int128 wide(unsigned __int128 value, long double scale) {
  return value * value / 7 + (unsigned __int128)(scale * 3.5L);
}

APART static struct triple swapped(struct triple given, signed char tiny, unsigned short small) {
  return (struct triple){given.b + tiny / 3, given.a + (small >> 3), {given.name[1], tiny}};
}

/* The three values change places on every trip. */
APART static int rotates(int a, int b, int c, int trips) {
  while (trips-- > 0) {
    int first = a;
    a = b, b = c, c = first;
  }
  return a * 100 + b * 10 + c;
}

/* The comparison is made in another block than its branch. */
APART static int tested_early(int value, int trips) {
  int is_other = value != 3, total = 0;
  while (trips-- > 0) {
    if (is_other) total += one;
  }
  return total;
}

APART static int doubled(int value) { return value * 2; }

APART static int mismatched(int value) {
  int (*volatile vague)() = doubled;
  void (*volatile quiet)(int, int) = (void (*)(int, int))doubled;
  quiet(1, 2);
  return vague(value, 9) + ((int (*)(int, double))doubled)(value, 1.0);
}

static int odd(unsigned count, long long total);

APART static int even(unsigned count, long long total) {
  if (count == 0) return total;
  __attribute__((musttail)) return odd(count - 1, total + 2);
}

APART static int odd(unsigned count, long long total) {
  if (count == 0) return total;
  __attribute__((musttail)) return even(count - 1, total - 1);
}

APART static int chosen(long long key) {
  switch (key) {
  case -5: return 1;
  case 0 ... 2: return 2;
  case 3: case 5: case 7: return started;
  case 4: return one;
  case 6: return one + 8;
  case 1LL << 40: return 4;
  default: return (int)floor(key / 2.5);
  }
}

int main(void) {
  for (int round = 1; round <= 7; round++) {
    struct triple triple = swapped((struct triple){round, -2, "xyz"}, -round * 9, 65000);
    ints lanes = vectors((ints){1, round, 3, 4}, (floats){1, 2, round, 0});
    printf("%g %d %d %d", sum(2, round, 0.5, 3, 1.25, triple), jumps(round), grows(round),
           threaded((unsigned char[]){0, 1, round % 2, 1, 2}));
    printf(" %d,%d,%d,%d %llx", lanes[0], lanes[1], lanes[2], lanes[3],
           (unsigned long long)(wide((unsigned __int128)round << 60, round) >> 60));
    printf(" %lld %d %d %d", triple.a, triple.name[1], rotates(1, 2, 3, round), mismatched(round));
    printf(" %d", tested_early(round, 5));
    printf(" %d %d %d\n", even(100000 + round, 0), chosen(round * round - 6), absent ? absent() : 0);
  }
  return 3;
}
