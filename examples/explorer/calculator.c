/* Reads reverse Polish notation, such as 3 4 + 2 *
 * The linker joins this file to stack.c. Without
 * -fno-lto, it would inline push and pop. */
#include "stack.h"
#include <stdio.h>
#include <stdlib.h>

int main(void) {
  char word[32];
  while (scanf("%31s", word) == 1) {
    if (word[0] == '+')
      push(pop() + pop());
    else if (word[0] == '*')
      push(pop() * pop());
    else
      push(atof(word));
  }
  printf("%g\n", pop());
  return 0;
}
