/* Frames of every kind keep their data, and can be unwound from their deepest call. */
#include <alloca.h>
#include <execinfo.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#define KEEP __attribute__((noinline))

static int depth;
static volatile int one = 1;

static KEEP long count_frames(long a, long b, long c, long d, long e, long f, long g, void *data) {
  void *frames[64];
  depth = backtrace(frames, 64);
  return a + b + c + d + e + f + g + (data == 0);
}

static KEEP long realigned_and_growing(int size) {
  _Alignas(64) char fixed[64] = {5};
  char *grown = alloca(size);
  memset(grown, 7, size);
  long sum = count_frames(1, 2, 3, 4, 5, 6, 7, fixed);
  return sum + fixed[0] + grown[0] + grown[size - 1] + (uintptr_t)fixed % 64;
}

static KEEP long growing(int size) {
  long total = 0;
  for (int round = 0; round < 2; round++) {
    long numbers[size];
    numbers[size - one] = 100;
    total += realigned_and_growing(size) + numbers[size - 1];
  }
  return total;
}

static KEEP long realigned(int size) {
  _Alignas(128) volatile long fixed = 1000;
  return growing(size) + fixed + (uintptr_t)&fixed % 128;
}

static KEEP __attribute__((ms_abi)) double microsoft(int size, double extra) {
  return realigned(size) + extra;
}

static KEEP long returns_early(int size) {
  if (size < 0) return -1;
  return (long)microsoft(size, 1.0) + size;
}

int main(void) {
  count_frames(0, 0, 0, 0, 0, 0, 0, 0);
  int base = depth;
  long result = returns_early(one * 33) + returns_early(-one);
  printf("%ld in %d more frames\n", result, depth - base);
}
