/* C23, and promises that the oracle's version of glibc does not keep. */
#include "check.h"
#include <locale.h>
#include <regex.h>
#include <stdbit.h>
#include <uchar.h>

/* McIlroy's adversary: decides the order as late as it can, to make a quicksort quadratic. */
enum { COUNT = 20000, UNDECIDED = COUNT };

static int values[COUNT], decided, candidate, comparisons;

static int compare_adversely(const void *left_item, const void *right_item) {
  int left = *(const int *)left_item, right = *(const int *)right_item;
  comparisons++;
  if (values[left] == UNDECIDED && values[right] == UNDECIDED)
    values[left == candidate ? left : right] = decided++;
  if (values[left] == UNDECIDED)
    candidate = left;
  else if (values[right] == UNDECIDED)
    candidate = right;
  return values[left] - values[right];
}

static int compare_at_random(const void *left, const void *right) {
  return below(3) - 1;
}

static void sorting_is_never_quadratic(void) {
  static int items[COUNT];
  for (int index = 0; index < COUNT; index++) {
    items[index] = index;
    values[index] = UNDECIDED;
  }
  /* Not a single run, which would be settled at once. */
  values[0] = -1;
  values[1] = -3;
  values[2] = -2;
  qsort(items, COUNT, sizeof *items, compare_adversely);
  CHECK(comparisons < 60 * COUNT);
  for (int index = 1; index < COUNT; index++)
    CHECK(values[items[index - 1]] <= values[items[index]]);
  qsort(items, COUNT, sizeof *items, compare_at_random);
  long sum = 0;
  for (int index = 0; index < COUNT; index++) sum += items[index];
  CHECK(sum == COUNT * (COUNT - 1L) / 2);
}

/* Each of these would take hours if it backtracked or rescanned. */
static void searching_is_never_quadratic(void) {
  enum { SIZE = 4000000 };

  char *text = memset(calloc(SIZE + 1, 1), 'a', SIZE), *needle = strndup(text, SIZE / 2);
  needle[SIZE / 4] = 'b';
  CHECK(!strstr(text, needle));
  regex_t regex;
  CHECK(regcomp(&regex, "(a|aa)*(a*)*b", REG_EXTENDED) == 0 &&
        regexec(&regex, text + SIZE - 50000, 0, NULL, 0) == REG_NOMATCH);
}

/* Names that the library itself uses, or defines beside functions that this program needs. */
int getw(FILE *stream) {
  return 11;
}

int open(void) {
  return 12;
}

int kill = 13;

int main(void) {
  char text[64];
  sprintf(text, "%w8d %wf16u %#b %#g", 300, (uint_fast16_t)7, 5, 999999.5);
  CHECK_TEXT(text, "44 7 0b101 1.00000e+06");
  int value;
  CHECK(strtol("0b11", NULL, 0) == 3 && sscanf("0b101", "%i", &value) == 1 && value == 5);
  CHECK(strfroml(text, sizeof text, "%.2f", 0.125L) == 4 && strlcpy(text, "truncated", 4) == 9);
  CHECK(stdc_leading_zeros((uint8_t)1) == 7 && stdc_trailing_ones(7u) == 3 &&
        stdc_bit_ceil(17ul) == 32 && stdc_first_leading_one(0u) == 0);
  setlocale(LC_ALL, "en_US.UTF-8");
  char16_t units[2];
  mbstate_t state = {0};
  CHECK(mbrtoc16(units, "\U0001f600", 4, &state) == 4 &&
        mbrtoc16(units + 1, "", 0, &state) == (size_t)-3);
  CHECK(c16rtomb(text, units[0], &state) == 0 && c16rtomb(text, units[1], &state) == 4 &&
        memcmp(text, "\U0001f600", 4) == 0);
  sorting_is_never_quadratic();
  searching_is_never_quadratic();
  write_file("own names", "x");
  CHECK(fgetc(fopen("own names", "r")) == 'x' && getw(stdin) + open() + kill == 36 &&
        (!system(NULL) || system("exit 0") == 0));
}
