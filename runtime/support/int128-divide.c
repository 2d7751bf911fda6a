// Division of 128-bit integers, built on dividing two words by one.
#include "support.h"

#ifdef __x86_64__
// The quotient must fit a word, so `high` is less than `divisor`.
static uint64_t divide_words(uint64_t high, uint64_t low, uint64_t divisor) {
  __asm__("divq %2" : "+a"(low), "+d"(high) : "r"(divisor) : "cc");
  return low;
}
#else
// One 32-bit digit of a long division by a divisor whose top bit is set.
static uint64_t divide_digit(uint64_t *rest, uint32_t next, uint64_t divisor) {
  uint128 dividend = (uint128)*rest << 32 | next;
  uint64_t digit = *rest / (divisor >> 32);
  while ((uint128)digit * divisor > dividend) digit--;
  *rest = (uint64_t)dividend - digit * divisor;
  return digit;
}

static uint64_t divide_words(uint64_t high, uint64_t low, uint64_t divisor) {
  int shift = __builtin_clzll(divisor);
  uint128 dividend = join_halves(high, low) << shift;
  uint64_t rest = high_half(dividend);
  uint64_t upper = divide_digit(&rest, (uint32_t)(dividend >> 32), divisor << shift);
  return upper << 32 | divide_digit(&rest, (uint32_t)dividend, divisor << shift);
}
#endif

ROUTINE uint128 __udivti3(uint128 dividend, uint128 divisor) {
  uint64_t high = high_half(dividend);
  if (high_half(divisor) == 0) {
    uint64_t word = (uint64_t)divisor;
    if (high < word) return divide_words(high, (uint64_t)dividend, word);
    return join_halves(high / word, divide_words(high % word, (uint64_t)dividend, word));
  }
  // Dividing by the divisor's top 64 bits gives the quotient, or one more.
  int shift = leading_zeros(divisor);
  uint64_t top = high_half(divisor << shift);
  uint64_t quotient = divide_words(high >> 1, (uint64_t)(dividend >> 1), top) >> (63 - shift);
  if (quotient != 0) quotient--;
  return quotient + (dividend - quotient * divisor >= divisor);
}

ROUTINE uint128 __umodti3(uint128 dividend, uint128 divisor) {
  return dividend - __udivti3(dividend, divisor) * divisor;
}

ROUTINE uint128 __udivmodti4(uint128 dividend, uint128 divisor, uint128 *remainder) {
  uint128 quotient = __udivti3(dividend, divisor);
  if (remainder) *remainder = dividend - quotient * divisor;
  return quotient;
}

ROUTINE int128 __divti3(int128 dividend, int128 divisor) {
  uint128 quotient = __udivti3(magnitude_of(dividend), magnitude_of(divisor));
  return (int128)((dividend < 0) != (divisor < 0) ? -quotient : quotient);
}

ROUTINE int128 __modti3(int128 dividend, int128 divisor) {
  uint128 remainder = __umodti3(magnitude_of(dividend), magnitude_of(divisor));
  return (int128)(dividend < 0 ? -remainder : remainder);
}

ROUTINE int128 __divmodti4(int128 dividend, int128 divisor, int128 *remainder) {
  int128 quotient = __divti3(dividend, divisor);
  *remainder = (int128)((uint128)dividend - (uint128)quotient * (uint128)divisor);
  return quotient;
}
