// A library that `host.c` opens while a thread is already running.
#include <dlfcn.h>
#include <stdio.h>

int fromHost(void), bump(void);
static int target = 3;
static __thread int *pointer = &target;
__thread int counter = 40;
__attribute__((aligned(256))) static __thread char zeros[50000];

__attribute__((constructor)) static void start(int count, char **arguments) {
  printf("constructed with %d %s\n", count, arguments[1]);
}

__attribute__((destructor)) static void stop(void) { puts("destroyed"); }

int count(void) {
  return ++counter + *pointer + zeros[49999]++ + (long)zeros % 256;
}
double mix(int a, int b, int c, int d, int e, int f, double x, double y) {
  char text[64];
  snprintf(text, sizeof text, "%d%d%d%d%d%d %g", a, b, c, d, e, f, x);
  puts(text);
  return y + fromHost() + bump();
}
