// Does a program's work as many times as its argument says. Each round prints its time and result.
#include "rounds.h"
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static double milliseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}

void fill_with_words(char *text, unsigned size) {
  static const char *const syllables[] = {"ka", "to", "ri", "sen", "mo",  "lu", "ne", "pha",
                                          " ",  " ",  " ",  ", ",  "ing", "a",  "e",  ".\n"};
  unsigned state = 1;
  for (unsigned length = 0; length < size;) {
    state = state * 1664525 + 1013904223;
    for (const char *next = syllables[state >> 28]; *next && length < size; next++) {
      text[length++] = *next;
    }
  }
}

int main(int argc, char **argv) {
  for (int left = argc > 1 ? atoi(argv[1]) : 1; left > 0; left--) {
    double start = milliseconds();
    unsigned result = run_round();
    printf("%.3f %u\n", milliseconds() - start, result);
  }
  return 0;
}
