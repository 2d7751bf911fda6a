/* Frames come and go in every way that C allows. */
#include <alloca.h>
#include <assert.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#define APART __attribute__((noinline))

struct pair { long a, b; };
static jmp_buf target;

APART int descend(int depth, int jumps) {
  char own[100];
  memset(own, 1, sizeof own);
  if (depth == 0 && jumps) longjmp(target, 1);
  return depth == 0 ? 0 : descend(depth - 1, jumps) + own[depth % 100];
}

APART long total(int count, ...) {
  va_list values, again;
  va_start(values, count);
  va_copy(again, values);
  long sum = 0;
  while (count--) sum += va_arg(again, struct pair).b;
  va_end(again), va_end(values);
  return sum;
}

APART int count_down(int left) {
  int own[2] = {left, 0};
  if (own[left & 0] == 0) return 7;
  __attribute__((musttail)) return count_down(left - 1);
}

static void count(int **counter) { ++**counter; }

int main(void) {
  assert(descend(2000, 0) == 2000);
  char *kept = strcpy(alloca(5), "kept");
  for (volatile int round = 0; round < 20000; round++)
    if (!setjmp(target)) descend(20, 1);
  for (int size = 1; size < 3000; size++) {
    int numbers[size][2];
    numbers[size - 1][1] = size;
    assert(numbers[size - 1][1] == size);
  }
  assert(strcmp(kept, "kept") == 0);
  assert(total(2, (struct pair){1, 2}, (struct pair){3, 4}) == 6);
  assert(count_down(100000) == 7);
  int cleanups = 0;
  for (int i = 0; i < 3; i++) {
    int *counter __attribute__((cleanup(count))) = &cleanups;
    static void *const ways[] = {&&even, &&odd};
    goto *ways[i % 2];
  even:
    continue;
  odd:;
  }
  assert(cleanups == 3);
}
