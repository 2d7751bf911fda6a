#include "check.h"

#include <stdarg.h>

struct Mixed {
  long integer;
  double real;
};

static double total(const char *kinds, ...) {
  va_list list, copy;
  va_start(list, kinds);
  va_copy(copy, list);
  double sum = 0;
  for (; *kinds; kinds++) {
    if (*kinds == 'i') sum += va_arg(copy, int);
    if (*kinds == 'd') sum += va_arg(copy, double);
    if (*kinds == 'l') sum += va_arg(copy, long double);
    if (*kinds == 'm') sum += va_arg(copy, struct Mixed).real;
  }
  va_end(copy);
  va_end(list);
  return sum;
}

static int old_style(narrow, real)
char narrow;
float real;
{
  return narrow + real;
}

int main(void) {
  CHECK(total("iiiiiiii", 1, 2, 3, 4, 5, 6, (char)7, (short)8) == 36);
  CHECK(total("dddddddddd", 1., 1., 1., 1., 1., 1., 1., 1., 1.f, .5) == 9.5);
  CHECK(total("mlim", (struct Mixed){1, 2}, 3.0L, 4, (struct Mixed){5, 6}) == 15);
  CHECK(old_style(257, 2.5) == 3);
}
