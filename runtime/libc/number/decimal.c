/* Integers as decimal digits, two at a time. */
#include "internal/text.h"

#define TENS(first)                                                                              \
  #first "0" #first "1" #first "2" #first "3" #first "4" #first "5" #first "6" #first "7" #first \
         "8" #first "9"
static const char digit_pairs[] =
    TENS(0) TENS(1) TENS(2) TENS(3) TENS(4) TENS(5) TENS(6) TENS(7) TENS(8) TENS(9);

char *__format_decimal(char *end, uint64_t value) {
  for (; value >= 100; value /= 100) __builtin_memcpy(end -= 2, digit_pairs + value % 100 * 2, 2);
  if (value >= 10)
    __builtin_memcpy(end -= 2, digit_pairs + value * 2, 2);
  else
    *--end = '0' + value;
  return end;
}
