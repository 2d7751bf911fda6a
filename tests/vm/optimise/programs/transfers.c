// Each function is left in the middle of a loop, and again at a branch that it has never taken, with
// something live that is hard to carry from one version to the next.
#include <alloca.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define APART __attribute__((noinline)) static
enum { TRIPS = 400, RARE = 377 };
static volatile int trips = TRIPS;

APART int note(const char *name, long long value) { return printf("%s %lld\n", name, value); }

APART void every_type(void) {
  typedef int lanes __attribute__((vector_size(16)));
  signed char tiny = -3;
  short small = 9;
  long long wide = 1;
  __int128 huge = 5;
  float single = 1;
  double twice = 2;
  long double quad = 3;
  lanes vector = {1, 2, 3, 4};
  for (int i = 0; i < trips; i++) {
    tiny += 7, small *= 3, wide += wide % 1000003 + i, huge = huge * 3 % ((__int128)1 << 100);
    single += 0.5f, twice *= 1.001, quad += 0.25, vector += (lanes){i, 1, 2, 3};
    if (i == RARE) note("types", tiny + small + wide + (int)(huge >> 70)), note("and", vector[0]);
  }
  note("types", tiny + small + wide + (int)(huge >> 70) + single + twice + quad + vector[0]);
}

static int *escaped;

APART void slots(void) {
  int counts[8] = {0}, total = 0;
  escaped = &total;
  for (int i = 0; i < trips; i++) {
    counts[i % 8] += i;
    ++*escaped;
    if (i == RARE) note("same slot", escaped == &total), note("total", total + counts[3]);
  }
  note("slots", total + counts[7]);
}

APART void unescaped_data(void) {
  static int table[16];
  int *chosen = &table[trips % 16], sum = 0;
  for (int i = 0; i < trips; i++) {
    table[0] = i;
    *chosen += 5;
    sum += table[0];
  }
  note("data", sum);
}

APART void growing_frames(void) {
  char *kept = strcpy(alloca(trips), "kept");
  int sum = 0;
  for (int i = 0; i < trips; i++) {
    int row[i % 5 + 1];
    for (int j = 0; j <= i % 5; j++) row[j] = i + j;
    if (i == RARE) note("row", row[i % 5]), note(kept, sum);
    sum += row[i % 5];
  }
  note(kept, sum);
}

APART void variable_arguments(int count, ...) {
  va_list list;
  va_start(list, count);
  double sum = 0;
  for (int i = 0; i < trips; i++) {
    if (i % 150 == 149 && count-- > 0) sum += va_arg(list, double), note("taken", sum);
    sum++;
  }
  note("arguments", sum + va_arg(list, int));
  va_end(list);
}

static jmp_buf landing;

APART void leap(int value) { longjmp(landing, value); }

APART void long_jumps(void) {
  volatile int sum = 0, leaps = 0;
  if (setjmp(landing)) leaps++;
  for (int i = 0; i < trips; i++) {
    sum += i;
    if (i == RARE && leaps < 3) note("leap", sum), leap(1);
  }
  note("jumps", sum + leaps);
}

APART void computed_gotos(void) {
  static void *const steps[] = {&&add, &&twist, &&add, &&rare};
  unsigned state = 1, i = 0;
add:
  state += i;
  if (++i >= trips) goto end;
  goto *steps[i == RARE ? 3 : i % 3];
twist:
  state ^= state << 3;
  goto add;
rare:
  note("rare step", state), note("at", i);
  goto twist;
end:
  note("gotos", state);
}

APART void nested_loops(void) {
  unsigned hash = 0;
  for (int i = 0; i < trips / 100; i++) {
    for (int j = 0; j < 5; j++) {
      int k = 0;
      if (j == 3) continue;
      for (; k < trips; k++) {
        hash = hash * 31 + i * j + k;
        if (hash % 1021 == 0) goto next;
      }
      hash ^= k;
    }
  next:
    hash += i;
  }
  note("nest", hash);
}

APART int sum_of(const int *values, int count, int divisor) {
  int sum = 0;
  for (int i = 0; i < count; i++) sum += values[i];
  return sum / divisor;
}

APART void seen_values(void) {
  int values[] = {5, 8, 13, 21, 34}, sum = 0;
  for (int i = 0; i < trips; i++) sum += sum_of(values, i == RARE ? 5 : 3, i == 390 ? -4 : 3);
  note("values", sum);
}

struct pair {
  long long first, second;
};

static struct pair innermost(struct pair pair) {
  if (pair.first == RARE) note("innermost", pair.second), note("again", pair.first), note("", 0);
  return (struct pair){pair.second, pair.first + 1};
}

static struct pair (*volatile inner)(struct pair) = innermost;

static long long middle(int i) {
  long long before = i * 3LL;
  struct pair result = inner((struct pair){i, before});
  return before + result.first * result.second;
}

static long long other(int i) { return -i; }

static long long (*volatile callee)(int) = middle;

APART void inlined_frames(void) {
  long long sum = 0;
  for (int i = 0; i < trips; i++) {
    if (i == 390) callee = other;
    sum += callee(i) * i;
  }
  note("frames", sum);
}

APART void set_to(int *place, int value) { *place = value; }

static int with_slot(int i) {
  int own;
  set_to(&own, i * 2);
  return own;
}

static int (*volatile nested)(int) = with_slot;

static inline int around(int i) {
  int own;
  set_to(&own, i);
  int inside = nested(i);
  return inside + own;
}

APART void nested_slots(void) {
  int sum = 0;
  for (int i = 0; i < trips; i++) sum += around(i);
  note("nested slots", sum);
}

int main(void) {
  every_type();
  slots();
  unescaped_data();
  growing_frames();
  variable_arguments(2, 1.5, 2.5, 7);
  long_jumps();
  computed_gotos();
  nested_loops();
  seen_values();
  inlined_frames();
  nested_slots();
  return 0;
}
