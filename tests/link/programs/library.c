// A library whose variables and functions the program in `user.c` shares or replaces.
#include <stdio.h>
#include <stdlib.h>

int shared = 7;
const int constants[] = {1, 2, 3};
__thread int visible = 10;
static __thread int first = 20, second;
int fromProgram(void);

int replaceable(void) { return 1; }
int callReplaceable(void) { return replaceable() + fromProgram(); }
int bump(void) { return ++shared + ++visible + ++first + ++second; }
void *addressOfBump(void) { return (void *)bump; }

static int fast(void) { return 42; }
static int (*choose(void))(void) { return fast; }
int indirect(void) __attribute__((ifunc("choose")));
static int own(void) __attribute__((ifunc("choose")));
int callIndirect(void) { return indirect() + own(); }
