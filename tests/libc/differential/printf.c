#include "../check.h"
#include <fenv.h>
#include <float.h>
#include <locale.h>
#include <wchar.h>

static double random_double(void) {
  static const double notable[] = {
      0,    -0.0, 0.5,  1.5,     2.5,     9.5,       0.05,    0.0001,   99999.95,
      1e15, 1e22, 1e23, DBL_MAX, DBL_MIN, 0x1p-1074, 1 / 0.0, -1 / 0.0, __builtin_nan("")};

  union {
    uint64_t bits;
    double value;
  } any = {random_bits()};

  switch (below(4)) {
  case 0: return PICK(notable);
  case 1: return any.value == any.value ? any.value : 1;
  case 2: return (int32_t)any.bits / (double)(1 << below(30));
  default: return (int16_t)any.bits / 1000.0;
  }
}

static long double random_long_double(void) {
  long double value = random_double();
  if (below(2)) value *= 1 + random_bits() * 0x1p-64L;
  for (int steps = below(8) ? 0 : below(17), is_large = below(2); steps > 0; steps--)
    value *= is_large ? 0x1p1000L : 0x1p-1000L;
  return value;
}

static void make_format(char *format, const char *length, const char *conversions) {
  char flags[8];
  char conversion = conversions[below(strlen(conversions))];
  /* glibc loses the zeros of %#g when rounding reaches the next power of ten. */
  format += sprintf(format, "<%%%s",
                    random_text(flags, 3, (conversion | 32) == 'g' ? "-|+| |0" : "-|+| |#|0"));
  if (below(2)) format += sprintf(format, "%d", 1 + below(30));
  if (below(2)) format += sprintf(format, ".%d", below(below(20) ? 22 : 1200));
  sprintf(format, "%s%c>", length, conversion);
}

#define SHOW(length, conversions, value)                  \
  do {                                                    \
    make_format(format, length, conversions);             \
    size_t size = below(8) ? sizeof text : below(12) + 1; \
    int count = snprintf(text, size, format, value);      \
    printf("%s %d %s\n", format, count, text);            \
  } while (0)

int main(int count, char **arguments) {
  static const char *const narrow[] = {"", "h", "hh"}, *const wide[] = {"ll", "j", IF_LONG_IS_WIDE("l", "z", "t")},
                           *const strings[] = {"", "a", "hello world", NULL};
  static const int modes[] = {FE_TONEAREST, ROUNDING_MODES};
  char format[64], text[8000];
  setlocale(LC_ALL, "C.UTF-8");
  for (int rounds = start_rounds(arguments); rounds > 0; rounds--) {
    uint64_t integer = random_bits();
    integer >>= below(64);
    integer = below(8) ? below(2) ? integer : -integer : 0;
    SHOW(PICK(narrow), "diuoxXbB", (int)integer);
    SHOW(PICK(wide), "diuoxX", integer);
    SHOW("", "p", (void *)(uintptr_t)(uint32_t)integer);
    IF_LONG_IS_WIDE(SHOW("", "p", (void *)integer));
    SHOW("", "s", PICK(strings));
    SHOW("", "c", 'a' + below(26));
    SHOW("l", "s", L"a\u00e9\u20ac\U0001f600");
    double value = random_double();
    long double extended = random_long_double();
    fesetround(PICK(modes));
    SHOW("", "eEfFgGaA", value);
    SHOW("L", "efga", extended);
    fesetround(FE_TONEAREST);
  }
  int position;
  errno = ENOENT;
  printf("%m|%*d|%-*d|%.*f|%*d|%n%%|%y|%#g|%#.0g\n", 5, 1, 5, 2, -1, 0.25, -4, 3, &position, 1.5,
         20.0);
  printf("%3$s %1$*2$d %4$.1Lf %3$s %5$g\n", position, 6, "x", 2.25L, 1e-5);
  wchar_t line[40];
  printf("%d ", swprintf(line, 40, L"\u00e9%5s|%-4ls|%.2s|%3lc%n|%d", "\u20ac", L"\u00fc",
                         "\u00e9\u00e9\u00e9", L'\u00df', &position, 7));
  printf("%ls %d %d\n", line, position, swprintf(line + 30, 3, L"%d", 1234));
}
