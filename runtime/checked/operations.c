/* The reports of operations that C leaves undefined. The checks themselves are inline. */
#include "checked.h"

static size_t bits_of(const struct site *site) {
  return site->size * 8;
}

PUBLIC _Noreturn void __checked_overflow(int64_t left, int operation, int64_t right,
                                         const struct site *site) {
  char symbol[] = {operation, 0};
  if (site->size > sizeof left)
    REPORT(site, "signed overflow: the result of %s does not fit in 128 bits", symbol);
  REPORT(site, "signed overflow: %lld %s %lld does not fit in %zu bits", left, symbol, right,
         bits_of(site));
}

PUBLIC int __checked_wide_product_overflows(__int128 left, __int128 right) {
  __int128 product;
  return __builtin_mul_overflow(left, right, &product);
}

PUBLIC _Noreturn void __checked_shift_count(int64_t count, const struct site *site) {
  REPORT(site, "bad shift: by %lld, of a value of %zu bits", count, bits_of(site));
}

PUBLIC _Noreturn void __checked_shifted_value(int64_t value, int64_t count,
                                              const struct site *site) {
  if (site->size > sizeof value) REPORT(site, "bad shift: the result does not fit in 128 bits");
  if (value < 0) REPORT(site, "bad shift: %lld << %lld shifts a negative value", value, count);
  REPORT(site, "bad shift: %lld << %lld does not fit in %zu bits", value, count, bits_of(site));
}

PUBLIC _Noreturn void __checked_division(const struct site *site) {
  REPORT(site, "division by zero");
}

PUBLIC _Noreturn void __checked_unreachable(const struct site *site) {
  REPORT(site, "unreachable code was reached");
}

static const char *verb_of(const struct site *site) {
  return site->flags & SITE_WRITES ? "write" : "read";
}

PUBLIC _Noreturn void __checked_null(const struct site *site) {
  if (site->size == 0) REPORT(site, "null pointer: call of a function");
  REPORT(site, "null pointer: %s of %B", verb_of(site), (size_t)site->size);
}

PUBLIC _Noreturn void __checked_misaligned(const void *address, const struct site *site) {
  REPORT(site, "misaligned access: %s of %B at %p", verb_of(site), (size_t)site->size, address);
}
