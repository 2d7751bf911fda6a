/* strtod and its kin: correctly rounded for any number of digits, in every rounding mode. */
#include "number/float.h"
#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* Far outside every type's range, and small enough for arithmetic in an int. */
#define EXPONENT_LIMIT 100000

/* The digits of a number: the value is about significand * base^scale. */
struct digits {
  struct big significand;
  int count;
  int64_t scale;
  /* Some digit beyond those kept is not zero. */
  bool is_truncated;
};

/* Returns the end of the digits, or null if there are none. */
static inline const char *read_digits(const char *text, unsigned base, struct digits *digits) {
  /* Nineteen decimal digits always fit in one word, and most numbers have no more. */
  const int word_digits = base == 10 ? 19 : 16, limit = base == 10 ? MAXIMUM_DIGITS : 32;
  const char *start = text;
  uint64_t word = 0;
  /* Further digits are added in groups that fit a limb. */
  uint32_t group = 0, group_scale = 1;
  int64_t scale = 0;
  int count = 0;
  bool is_fraction = false;
  digits->is_truncated = false;
  for (;; text++) {
    unsigned digit = base == 10 ? (unsigned)*text - '0' : digit_value(*text);
    if (digit >= base) {
      if (*text != '.' || is_fraction) break;
      is_fraction = true;
      continue;
    }
    scale -= is_fraction;
    if (LIKELY(count < word_digits)) {
      word = word * base + digit;
      count += word != 0;
    } else if (count < limit) {
      if (count++ == word_digits) __big_set(&digits->significand, 0, word);
      if (group_scale > UINT32_MAX / base) {
        __big_multiply_add(&digits->significand, group_scale, group);
        group = 0;
        group_scale = 1;
      }
      group = group * base + digit;
      group_scale *= base;
    } else {
      scale++;
      digits->is_truncated |= digit != 0;
    }
  }
  if (count <= word_digits)
    __big_set(&digits->significand, 0, word);
  else
    __big_multiply_add(&digits->significand, group_scale, group);
  digits->count = count;
  digits->scale = scale;
  return text - start > is_fraction ? text : NULL;
}

static const char *read_exponent(const char *text, char marker, int64_t *exponent) {
  if ((*text | 32) != marker) return text;
  const char *cursor = text + 1 + (text[1] == '+' || text[1] == '-');
  if (!isdigit(*cursor)) return text;
  int64_t value = 0;
  for (; isdigit(*cursor); cursor++) {
    if (value < INT64_MAX / 100) value = value * 10 + *cursor - '0';
  }
  *exponent += text[1] == '-' ? -value : value;
  return cursor;
}

static void set_field(union float_bits *bits, int position, uint64_t value) {
  bits->words[position / 64] |= value << position % 64;
}

static void set_infinity(union float_bits *bits, struct float_format format) {
  set_field(bits, fraction_bits(format), 2 * exponent_bias(format) + 1);
  set_field(bits, format.precision - 1, 1);
}

/* Drops `count` (at least one) low bits, rounding. Returns whether that was inexact. */
static bool round_off(struct big *number, int count, bool has_rest, bool is_negative) {
  has_rest |= __big_scale(number, 1 - count, 0);
  unsigned low_bits = big_word(number, 0);
  __big_scale(number, -1, 0);
  if (__rounds_away(is_negative, low_bits & 2, low_bits & 1, has_rest))
    __big_multiply_add(number, 1, 1);
  return (low_bits & 1) || has_rest;
}

/* Rounds number * 2^twos * 5^fives, which is not zero, into the format. */
static void encode(union float_bits *bits, struct float_format format, struct big *number, int twos,
                   int fives, bool has_rest, bool is_negative) {
  /* Scale to a few more bits than the format keeps; 76085 / 32768 is just above log2(5). */
  int shift = format.precision + 4 - big_bit_length(number) - (fives * 76085 >> 15);
  has_rest |= __big_scale(number, shift, fives);
  int length = big_bit_length(number), bias = exponent_bias(format);
  int exponent = length - 1 + twos - shift + bias;
  int surplus = length - format.precision;
  bool is_tiny = exponent < 1;
  if (exponent == 0) {
    /* As on the processor, a value is not tiny if rounding to full precision makes it normal. */
    struct big rounded;
    __big_set(&rounded, big_word(number, 1), big_word(number, 0));
    round_off(&rounded, surplus, has_rest, is_negative);
    is_tiny = big_bit_length(&rounded) == format.precision;
  }
  if (exponent < 1) {
    surplus += 1 - exponent;
    exponent = 1;
  }
  if (round_off(number, surplus, has_rest, is_negative) && is_tiny) errno = ERANGE;
  if (big_bit_length(number) > format.precision) {
    __big_scale(number, -1, 0);
    exponent++;
  }
  if (exponent > 2 * bias) {
    errno = ERANGE;
    if (__rounds_away(is_negative, true, true, true)) {
      set_infinity(bits, format);
      return;
    }
    __big_set(number, UINT64_MAX, UINT64_MAX);
    __big_scale(number, format.precision - 128, 0);
    exponent = 2 * bias;
  }
  bits->words[0] = big_word(number, 0);
  bits->words[1] = big_word(number, 1);
  if (big_bit_length(number) < format.precision) return;
  int leading = format.precision - 1;
  if (!format.stores_leading_bit) bits->words[leading / 64] ^= UINT64_C(1) << leading % 64;
  set_field(bits, fraction_bits(format), exponent);
}

/* When the digits and the power of ten are both exact doubles, one operation rounds correctly. */
static bool encode_quickly(union float_bits *bits, const struct digits *digits, int exponent,
                           bool is_negative) {
  static const double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                  1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                  1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
  if (exponent < -22 || exponent > 22 || big_bit_length(&digits->significand) > 53) return false;
  int64_t whole = big_word(&digits->significand, 0);
  double value = is_negative ? -whole : whole;
  bits->as_double = exponent < 0 ? value / powers[-exponent] : value * powers[exponent];
  return true;
}

static int clamp(int64_t value, int low, int high) {
  return value < low ? low : value > high ? high : value;
}

static const char *parse_finite(const char *text, union float_bits *bits,
                                struct float_format format, bool is_negative) {
  struct digits digits;
  const char *end;
  int twos, fives = 0;
  if (text[0] == '0' && (text[1] | 32) == 'x' && (end = read_digits(text + 2, 16, &digits))) {
    digits.scale *= 4;
    end = read_exponent(end, 'p', &digits.scale);
    twos = clamp(digits.scale, -EXPONENT_LIMIT, EXPONENT_LIMIT);
  } else {
    if (!(end = read_digits(text, 10, &digits))) return NULL;
    end = read_exponent(end, 'e', &digits.scale);
    /* Beyond this many places either way, every value overflows or vanishes alike. */
    int range = (exponent_bias(format) + format.precision) * 302 / 1000 + 3;
    twos = fives = clamp(digits.scale + digits.count, -range, range) - digits.count;
    if (digits.count && format.precision == 53 && encode_quickly(bits, &digits, fives, is_negative))
      return end;
  }
  if (digits.count)
    encode(bits, format, &digits.significand, twos, fives, digits.is_truncated, is_negative);
  return end;
}

static const char *parse_special(const char *text, union float_bits *bits,
                                 struct float_format format) {
  if (strncasecmp(text, "inf", 3) == 0) {
    set_infinity(bits, format);
    return text + (strncasecmp(text, "infinity", 8) == 0 ? 8 : 3);
  }
  if (strncasecmp(text, "nan", 3) != 0) return NULL;
  int quiet_bit = format.precision - 2;
  set_infinity(bits, format);
  set_field(bits, quiet_bit, 1);
  if (text[3] != '(') return text + 3;
  const char *close = text + 4;
  while (isalnum(*close) || *close == '_') close++;
  if (*close != ')') return text + 3;
  char *payload_end;
  uint64_t payload = strtoull(text + 4, &payload_end, 0);
  if (quiet_bit < 64) payload &= (UINT64_C(1) << quiet_bit) - 1;
  if (payload_end == close) set_field(bits, 0, payload);
  return close + 1;
}

static void parse(const char *text, char **end, union float_bits *bits,
                  struct float_format format) {
  bits->words[0] = bits->words[1] = 0;
  const char *cursor = text;
  while (isspace(*cursor)) cursor++;
  bool is_negative = *cursor == '-';
  if (is_negative || *cursor == '+') cursor++;
  cursor = isalpha(*cursor) ? parse_special(cursor, bits, format)
                            : parse_finite(cursor, bits, format, is_negative);
  if (cursor && is_negative) set_field(bits, fraction_bits(format) + format.exponent_bits, 1);
  if (end) *end = (char *)(cursor ? cursor : text);
}

float strtof(const char *text, char **end) {
  union float_bits bits;
  parse(text, end, &bits, FLOAT_FORMAT);
  return bits.as_float;
}

double strtod(const char *text, char **end) {
  union float_bits bits;
  parse(text, end, &bits, DOUBLE_FORMAT);
  return bits.as_double;
}

long double strtold(const char *text, char **end) {
  union float_bits bits;
  parse(text, end, &bits, LONG_DOUBLE_FORMAT);
  return bits.as_long_double;
}

double atof(const char *text) {
  return strtod(text, NULL);
}

float strtof_l(const char *text, char **end, locale_t locale) {
  return strtof(text, end);
}

double strtod_l(const char *text, char **end, locale_t locale) {
  return strtod(text, end);
}

long double strtold_l(const char *text, char **end, locale_t locale) {
  return strtold(text, end);
}
