/* Which numbers start longer Collatz sequences
 * than any before them? The input is the limit. */
#include <stdio.h>
#include <stdlib.h>

#define NEXT(n) (is_even(n) ? n / 2 : 3 * n + 1)

static int is_even(long long n) {
  return n % 2 == 0;
}

__attribute__((noinline)) int length_of(long long n) {
  int length = 1;
  while (n != 1) {
    n = NEXT(n);
    length++;
  }
  return length;
}

int main(void) {
  int limit, longest = 0, count = 0;
  int *records = NULL;
  if (scanf("%d", &limit) != 1)
    return 1;
  for (int start = 1; start < limit; start++) {
    int length = length_of(start);
    if (length <= longest)
      continue;
    longest = length;
    records = realloc(records, ++count * sizeof(int));
    records[count - 1] = start;
  }
  for (int i = 0; i < count; i++)
    printf("%d ", records[i]);
  printf("\nThe longest has %d terms.\n", longest);
  free(records);
  return 0;
}
