/* printf's %e, %f, %g and %a, exact at any precision. */
#include "number/float.h"
#include "stdio/format.h"

/* The value is significand * 2^exponent. */
struct parts {
  struct big significand;
  int exponent;
  bool is_negative, is_finite, is_nan;
};

/* The value is 0.DIGITS * base^point; any digit outside the array is zero. */
struct digits {
  char *start;
  ptrdiff_t count, point;
};

static void split(struct parts *parts, const uint64_t *words, struct float_format format) {
  int position = fraction_bits(format), all_ones = 2 * exponent_bias(format) + 1;
  uint64_t fraction[2] = {words[0], position < 64 ? 0 : words[1]};
  unsigned top = fraction[position / 64] >> position % 64, biased = top & all_ones;
  fraction[position / 64] &= (UINT64_C(1) << position % 64) - 1;
  parts->is_negative = top >> format.exponent_bits & 1;
  parts->is_finite = biased != (unsigned)all_ones;
  parts->is_nan = fraction[0] << format.stores_leading_bit | fraction[1];
  if (biased && !format.stores_leading_bit) fraction[position / 64] |= UINT64_C(1) << position % 64;
  __big_set(&parts->significand, fraction[1], fraction[0]);
  parts->exponent = MAX((int)biased, 1) - exponent_bias(format) - (format.precision - 1);
}

/* Keeps the first `kept` digits, each of which is '0' plus its value. There must be room for
 * one more in front. */
static void round_digits(struct digits *digits, ptrdiff_t kept, int base, bool has_rest,
                         bool is_negative) {
  if (kept >= digits->count) return;
  char *start = digits->start;
  int first_dropped = kept < 0 ? 0 : start[kept] - '0';
  if (kept < 0) {
    digits->point -= kept;
    kept = 0;
  }
  for (ptrdiff_t index = kept + 1; index < digits->count; index++) has_rest |= start[index] != '0';
  has_rest |= first_dropped != 0 && 2 * first_dropped != base;
  digits->count = kept;
  if (!__rounds_away(is_negative, kept > 0 && start[kept - 1] & 1, 2 * first_dropped >= base,
                     has_rest))
    return;
  while (kept > 0 && start[kept - 1] == '0' + base - 1) kept--;
  if (kept > 0) {
    start[kept - 1]++;
    digits->count = kept;
  } else {
    *--digits->start = '1';
    digits->count = 1;
    digits->point++;
  }
}

/* Emits the digits at places [from, to), where place 0 is the first of the array. */
static void emit_places(struct sink *sink, const struct digits *digits, ptrdiff_t from,
                        ptrdiff_t to) {
  if (from < 0) {
    __emit_repeated(sink, '0', MIN(to, 0) - from);
    from = 0;
  }
  ptrdiff_t stored_end = MIN(to, digits->count);
  if (from < stored_end) {
    __emit(sink, digits->start + from, stored_end - from);
    from = stored_end;
  }
  if (from < to) __emit_repeated(sink, '0', to - from);
}

/* Emits the whole field. `marker` introduces the exponent; 0 means there is none. */
static void emit_number(struct sink *sink, const struct directive *directive,
                        const struct digits *digits, ptrdiff_t precision, bool is_negative,
                        char marker, int exponent) {
  int letter_case = directive->conversion & 32;
  char suffix[8], *suffix_end = suffix + sizeof suffix, *suffix_start = suffix_end;
  if (marker) {
    suffix_start = __format_decimal(suffix_end, MAX(exponent, -exponent));
    if (marker == 'E' && suffix_end - suffix_start < 2) *--suffix_start = '0';
    *--suffix_start = exponent < 0 ? '-' : '+';
    *--suffix_start = marker | letter_case;
  }
  char prefix[] = {sign_for(directive->flags, is_negative), '0', 'X' | letter_case};
  bool has_sign = prefix[0], has_point = precision > 0 || directive->flags & FORMAT_ALTERNATE;
  ptrdiff_t whole = MAX(digits->point, 1);
  ptrdiff_t trailing = __begin_field(sink, directive->flags, directive->width, prefix + !has_sign,
                                     has_sign + (marker == 'P' ? 2 : 0),
                                     whole + has_point + precision + (suffix_end - suffix_start));
  emit_places(sink, digits, digits->point - whole, digits->point);
  if (has_point) __emit(sink, ".", 1);
  emit_places(sink, digits, digits->point, digits->point + precision);
  if (marker) __emit(sink, suffix_start, suffix_end - suffix_start);
  if (trailing > 0) __emit_repeated(sink, ' ', trailing);
}

static void drop_trailing_zeros(struct digits *digits) {
  while (digits->count > 0 && digits->start[digits->count - 1] == '0') digits->count--;
}

static void format_hexadecimal(struct sink *sink, const struct directive *directive,
                               struct parts *parts, struct float_format format) {
  char buffer[32];
  int places = (format.precision - 1) / 4;
  struct digits digits = {buffer + 1, places + 1, 1};
  for (int place = 0; place <= places; place++) {
    digits.start[places - place] =
        '0' + (big_word(&parts->significand, place / 16) >> place % 16 * 4 & 15);
  }
  if (directive->precision >= 0)
    round_digits(&digits, directive->precision + (ptrdiff_t)1, 16, false, parts->is_negative);
  int exponent = parts->significand.length ? parts->exponent + 4 * (places + digits.point - 1) : 0;
  digits.point = 1;
  drop_trailing_zeros(&digits);
  for (int index = 0; index < digits.count; index++) {
    if (digits.start[index] > '9')
      digits.start[index] += ('A' | (directive->conversion & 32)) - '9' - 1;
  }
  emit_number(sink, directive, &digits,
              directive->precision < 0 ? MAX(digits.count - 1, 0) : directive->precision,
              parts->is_negative, 'P', exponent);
}

/* Destroys the number. Zero has no digits. */
static char *write_decimal(struct big *number, char *end) {
  while (number->length > 2) {
    char *start = __format_decimal(end, big_divide(number, 1000000000));
    for (end -= 9; start > end;) *--start = '0';
  }
  return number->length ? __format_decimal(end, big_word(number, 0)) : end;
}

static void format_decimal(struct sink *sink, const struct directive *directive,
                           struct parts *parts) {
  char style = directive->conversion | 32;
  struct big *number = &parts->significand;
  bool is_zero = number->length == 0;
  ptrdiff_t precision = directive->precision < 0 ? 6 : directive->precision;
  ptrdiff_t significant = style == 'e' ? precision + 1 : MAX(precision, 1);

  /* Compute at least one place more than is shown, but none beyond the last that can be non-zero.
   * The magnitude is floor(log10(value)) or one less. */
  int magnitude = (big_bit_length(number) - 1 + parts->exponent) * INT64_C(1292913986) >> 32;
  int places =
      MIN(style == 'f' ? precision + 1 : significant - magnitude, MAX(-parts->exponent, 0));
  bool has_rest = !is_zero && __big_scale(number, parts->exponent + places, places);
  char buffer[10 * number->length + 2], *end = buffer + sizeof buffer;
  struct digits digits = {.start = write_decimal(number, end)};
  digits.count = end - digits.start;
  digits.point = is_zero ? 1 : digits.count - places;
  round_digits(&digits, style == 'f' ? digits.point + precision : significant, 10, has_rest,
               parts->is_negative);

  int exponent = digits.point - 1;
  bool is_scientific = style == 'e' || (style == 'g' && (exponent < -4 || exponent >= significant));
  if (is_scientific) digits.point = 1;
  if (style == 'g') {
    drop_trailing_zeros(&digits);
    precision =
        MAX((directive->flags & FORMAT_ALTERNATE ? significant : digits.count) - digits.point, 0);
  }
  emit_number(sink, directive, &digits, precision, parts->is_negative, is_scientific ? 'E' : 0,
              exponent);
}

void __format_float(struct sink *sink, const struct directive *directive, const void *value) {
  struct float_format format =
      directive->length.is_long_double ? LONG_DOUBLE_FORMAT : DOUBLE_FORMAT;
  struct parts parts;
  split(&parts, value, format);
  if (!parts.is_finite) {
    char sign = sign_for(directive->flags, parts.is_negative);
    ptrdiff_t trailing =
        __begin_field(sink, directive->flags & FORMAT_LEFT, directive->width, &sign, sign != 0, 3);
    __emit(sink, (parts.is_nan ? "nanNAN" : "infINF") + (directive->conversion < 'a' ? 3 : 0), 3);
    __emit_repeated(sink, ' ', trailing);
  } else if ((directive->conversion | 32) == 'a') {
    format_hexadecimal(sink, directive, &parts, format);
  } else {
    format_decimal(sink, directive, &parts);
  }
}
