// Uses what most programs need from a link: threads and their variables, the library's variables
// and function addresses, constructors, exit handlers, weak and common symbols, named sections.
#include <math.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

extern char **environ;
extern int absent(void) __attribute__((weak));
extern const int __start_numbers[], __stop_numbers[];
extern char __ehdr_start[], etext[], edata[], end[];

__attribute__((section("numbers"), used)) static const int one = 1;
__attribute__((section("numbers"), used)) static const int two = 2;
__attribute__((common)) int tentative;
__attribute__((aligned(8192))) char aligned[3] = {1};
__attribute__((aligned(128))) static __thread int zeroed;
__thread int counter = 5;
int (*const compare)(const char *, const char *) = strcmp;
char *volatile tagged = aligned + 0x123400000001;

static void *count(void *unused) {
  counter += ++zeroed + (uintptr_t)&zeroed % 128;
  return (void *)(intptr_t)counter;
}

__attribute__((constructor)) static void last(void) { puts("last"); }
__attribute__((constructor(200))) static void second(void) { puts("second"); }
__attribute__((constructor(101))) static void first(void) { puts("first"); }
__attribute__((destructor)) static void destroy(void) { puts("destroy"); }
static void leave(void) { puts("leave"); }

int main(int argumentCount, char **arguments) {
  pthread_t thread;
  void *result;
  atexit(leave);
  pthread_create(&thread, NULL, count, NULL);
  pthread_join(thread, &result);
  fprintf(stdout, "threads %d %d\n", counter, (int)(intptr_t)result);
  setenv("ADDED", "1", 1);
  int found = 0;
  for (char **entry = environ; *entry; entry++) found += compare(*entry, "ADDED=1") == 0;
  printf("library %d %.3f %d\n", found, sin(argumentCount), absent ? absent() : -1);
  int sum = tentative;
  for (const int *number = __start_numbers; number < __stop_numbers; number++) sum += *number;
  printf("sections %d %.3s %d\n", sum, __ehdr_start + 1, &etext[0] < &edata[0] && &edata[0] <= &end[0]);
  printf("pointers %lx %d\n", (uintptr_t)tagged - (uintptr_t)aligned, (int)((uintptr_t)tagged % 8192));
  return 0;
}
