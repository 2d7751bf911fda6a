// Reads the number formats of unwind tables: LEB128, and pointers in a stated encoding.

#include "unwind.h"

// The low four bits of an encoding give the format, and the rest what the number is relative to.
enum {
  FORMAT_POINTER = 0x0,
  FORMAT_UNSIGNED_LEB = 0x1,
  FORMAT_UNSIGNED_2 = 0x2,
  FORMAT_UNSIGNED_4 = 0x3,
  FORMAT_UNSIGNED_8 = 0x4,
  FORMAT_SIGNED_LEB = 0x9,
  FORMAT_SIGNED_2 = 0xa,
  FORMAT_SIGNED_4 = 0xb,
  FORMAT_SIGNED_8 = 0xc,
  RELATIVE_TO_ITSELF = 0x10,
  RELATIVE_TO_OTHERS = 0x60,
  INDIRECT = 0x80,
};

uintptr_t __unwind_read_unsigned(const uint8_t **cursor) {
  uintptr_t value = 0;
  for (int shift = 0;; shift += 7) {
    uint8_t byte = *(*cursor)++;
    value |= (uintptr_t)(byte & 0x7f) << shift;
    if (byte < 0x80) return value;
  }
}

intptr_t __unwind_read_signed(const uint8_t **cursor) {
  const uint8_t *start = *cursor;
  uintptr_t value = __unwind_read_unsigned(cursor);
  int unused = 64 - 7 * (int)(*cursor - start);
  return unused > 0 ? (intptr_t)(value << unused) >> unused : (intptr_t)value;
}

uintptr_t __unwind_read_fixed(const uint8_t **cursor, int size) {
  uintptr_t value = 0;
  for (int index = 0; index < size; index++) value |= (uintptr_t)*(*cursor)++ << (8 * index);
  return value;
}

static uintptr_t read_format(const uint8_t **cursor, int format) {
  switch (format) {
  case FORMAT_POINTER:
  case FORMAT_UNSIGNED_8:
  case FORMAT_SIGNED_8: return __unwind_read_fixed(cursor, 8);
  case FORMAT_UNSIGNED_LEB: return __unwind_read_unsigned(cursor);
  case FORMAT_SIGNED_LEB: return __unwind_read_signed(cursor);
  case FORMAT_UNSIGNED_2: return __unwind_read_fixed(cursor, 2);
  case FORMAT_SIGNED_2: return (int16_t)__unwind_read_fixed(cursor, 2);
  case FORMAT_UNSIGNED_4: return __unwind_read_fixed(cursor, 4);
  case FORMAT_SIGNED_4: return (int32_t)__unwind_read_fixed(cursor, 4);
  default: __unwind_fail("unknown number format");
  }
}

uintptr_t __unwind_read_encoded(const uint8_t **cursor, int encoding) {
  if (encoding & RELATIVE_TO_OTHERS) __unwind_fail("unknown pointer encoding");
  uintptr_t place = (uintptr_t)*cursor;
  uintptr_t value = read_format(cursor, encoding & 0xf);
  if (value == 0) return 0;
  if (encoding & RELATIVE_TO_ITSELF) value += place;
  return encoding & INDIRECT ? *(uintptr_t *)value : value;
}
