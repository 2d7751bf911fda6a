/* Exact scaling of large integers, and the rounding decision. See float.h. */
#include "number/float.h"

/* The largest power of five in a limb. */
enum { FIVES_PER_LIMB = 13, LIMB_OF_FIVES = 1220703125 };

static const uint32_t powers_of_five[FIVES_PER_LIMB] = {
    1, 5, 25, 125, 625, 3125, 15625, 78125, 390625, 1953125, 9765625, 48828125, 244140625};

void __big_set(struct big *number, uint64_t high, uint64_t low) {
  number->limbs[0] = low;
  number->limbs[1] = low >> 32;
  number->limbs[2] = high;
  number->limbs[3] = high >> 32;
  number->length = high ? 4 : 2;
  big_trim(number);
}

NOINLINE void __big_multiply_add(struct big *number, uint32_t factor, uint32_t addend) {
  uint64_t carry = addend;
  int length = number->length;
  for (int index = 0; index < length; index++) {
    carry += (uint64_t)number->limbs[index] * factor;
    number->limbs[index] = carry;
    carry >>= 32;
  }
  if (carry) number->limbs[number->length++] = carry;
}

static void shift_left(struct big *number, int count) {
  int whole = count / 32;
  uint64_t window = 0;
  for (int index = number->length; index >= 0; index--) {
    window = window << 32 | (index > 0 ? number->limbs[index - 1] : 0);
    number->limbs[index + whole] = window >> (32 - count % 32);
  }
  number->length += whole + 1;
  while (whole > 0) number->limbs[--whole] = 0;
  big_trim(number);
}

static bool shift_right(struct big *number, unsigned count) {
  int whole = count / 32, length = number->length;
  if (whole >= length) {
    number->length = 0;
    return length > 0;
  }
  uint32_t dropped = number->limbs[whole] & ((1u << count % 32) - 1);
  for (int index = 0; index < whole; index++) dropped |= number->limbs[index];
  number->limbs[length] = 0;
  for (int index = whole; index < length; index++) {
    number->limbs[index - whole] =
        ((uint64_t)number->limbs[index + 1] << 32 | number->limbs[index]) >> count % 32;
  }
  number->length -= whole;
  big_trim(number);
  return dropped;
}

bool __big_scale(struct big *number, int twos, int fives) {
  for (; fives >= FIVES_PER_LIMB; fives -= FIVES_PER_LIMB)
    __big_multiply_add(number, LIMB_OF_FIVES, 0);
  if (fives > 0) __big_multiply_add(number, powers_of_five[fives], 0);
  if (twos > 0) shift_left(number, twos);
  uint32_t dropped = twos < 0 && shift_right(number, -twos);
  for (; fives <= -FIVES_PER_LIMB; fives += FIVES_PER_LIMB)
    dropped |= big_divide(number, LIMB_OF_FIVES);
  if (fives < 0) dropped |= big_divide(number, powers_of_five[-fives]);
  return dropped;
}

/* Lets the processor round a sum that poses the same question. */
bool __rounds_away(bool is_negative, bool is_odd, bool has_half, bool has_rest) {
  int sign = is_negative ? -1 : 1;
  volatile double kept = (double)(sign * ((INT64_C(1) << 52) + is_odd));
  return kept + sign * (2 * has_half + has_rest) * 0.25 != kept;
}
