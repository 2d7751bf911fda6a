#include "../check.h"
#include <fenv.h>
#include <float.h>

#define SHOW(type, size, call)                  \
  do {                                          \
    char *end = text;                           \
    errno = 0;                                  \
    type value = call;                          \
    int error = errno;                          \
    print_bytes(&value, size);                  \
    printf("%d %d ", (int)(end - text), error); \
  } while (0)

static void show_floats(char *text) {
  SHOW(float, 4, strtof(text, &end));
  SHOW(double, 8, strtod(text, &end));
  SHOW(long double, LDBL_MANT_DIG == 64 ? 10 : 16, strtold(text, &end));
  printf("%.60s\n", text);
}

/* The exact midpoint between two doubles, perhaps cut short or with a digit more. */
static void make_hard_case(char *text) {
  union {
    uint64_t bits;
    double value;
  } low = {random_bits() % 0x7fe0000000000000}, high;

  if (below(8) == 0) low.bits >>= 11 + below(53);
  high.bits = low.bits + 1;
  sprintf(text, "%.800Le", ((long double)low.value + high.value) / 2);
  char *exponent = strchr(text, 'e');
  if (below(3) == 0) exponent[-1] = '1';
  if (below(3) == 0) memmove(text + 3 + below(40), exponent, strlen(exponent) + 1);
}

int main(int count, char **arguments) {
  static const int modes[] = {FE_TONEAREST, ROUNDING_MODES},
                   bases[] = {0, 8, 10, 16, 36, 3}, ranges[] = {10, 50, 330, 5000};
  static char text[30000], digits[64];
  for (int rounds = start_rounds(arguments); rounds > 0; rounds--) {
    make_hard_case(text);
    fesetround(PICK(modes));
    show_floats(text);
    int range = PICK(ranges), exponent = below(2 * range) - range;
    sprintf(text, "%s%se%d", rounds % 2 ? "-" : "",
            random_text(digits, 30, "0|1|2|3|4|5|6|7|8|9|9|0|."), exponent);
    show_floats(text);
    sprintf(text, "0x1%sp%d", random_text(digits, 12, "0|1|8|f|F|a|."), exponent * 3);
    show_floats(text);
    show_floats(
        random_text(text, 5, " |-|+|0|0x|1|.|e|E|p|inf|inity|NaN|(|)|99999999999999999999"));
    fesetround(FE_TONEAREST);
    random_text(
        text, 5,
        " |-|+|0|0x|1|7|z|f|9223372036854775807|9223372036854775808|18446744073709551615|18446744073709551616");
    int base = PICK(bases);
    SHOW(long long, 8, strtoll(text, &end, base));
    SHOW(unsigned long long, 8, strtoull(text, &end, base));
    IF_LONG_IS_WIDE(SHOW(long, 8, strtol(text, &end, base)));
    IF_LONG_IS_WIDE(SHOW(unsigned long, 8, strtoul(text, &end, base)));
    puts(text);
  }
  memset(text, '9', 20000);
  for (int exponent = -25000; exponent < -15000; exponent += 49) {
    sprintf(text + 20000, "e%d", exponent);
    show_floats(text);
  }
}
