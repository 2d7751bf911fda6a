/* iconv between the encodings that need no tables: ASCII, Latin-1, UTF-8, UTF-16 and UTF-32. */
#include "internal/text.h"
#include <ctype.h>
#include <errno.h>
#include <iconv.h>
#include <stdlib.h>
#include <string.h>

struct encoding {
  char name[12];
  /* Bytes per code unit; 0 for UTF-8. */
  unsigned char unit_size;
  bool is_big_endian, awaits_order_mark;
  uint32_t last_character;
};

static const struct encoding encodings[] = {
    {"utf8", 0, false, false, 0x10ffff},   {"ascii", 1, false, false, 0x7f},
    {"usascii", 1, false, false, 0x7f},    {"ansix341968", 1, false, false, 0x7f},
    {"latin1", 1, false, false, 0xff},     {"iso88591", 1, false, false, 0xff},
    {"utf16", 2, false, true, 0x10ffff},   {"utf16le", 2, false, false, 0x10ffff},
    {"utf16be", 2, true, false, 0x10ffff}, {"ucs2", 2, false, false, 0xffff},
    {"ucs2le", 2, false, false, 0xffff},   {"ucs2be", 2, true, false, 0xffff},
    {"utf32", 4, false, true, 0x10ffff},   {"utf32le", 4, false, false, 0x10ffff},
    {"utf32be", 4, true, false, 0x10ffff}, {"ucs4", 4, true, false, 0x10ffff},
    {"ucs4le", 4, false, false, 0x10ffff}, {"ucs4be", 4, true, false, 0x10ffff},
    {"wchart", 4, false, false, 0x10ffff},
};

enum { ORDER_MARK = 0xfeff };

struct converter {
  struct encoding from, to;
  bool substitutes, ignores;
};

static bool find_encoding(const char *name, struct encoding *encoding) {
  char key[sizeof encoding->name + 1] = "";
  if (!*name || *name == '/') name = __locale_is_utf8() ? "utf8" : "ascii";
  for (size_t length = 0; *name && *name != '/' && length < sizeof key - 1; name++) {
    if (isalnum(*name)) key[length++] = tolower(*name);
  }
  for (size_t index = 0; index < LENGTH_OF(encodings); index++) {
    *encoding = encodings[index];
    if (strcmp(key, encoding->name) == 0) return true;
  }
  return false;
}

iconv_t iconv_open(const char *to, const char *from) {
  struct converter converter = {.substitutes = strcasestr(to, "//TRANSLIT"),
                                .ignores = strcasestr(to, "//IGNORE")};
  if (!find_encoding(to, &converter.to) || !find_encoding(from, &converter.from))
    return (iconv_t)(intptr_t)FAIL(EINVAL);
  struct converter *copy = malloc(sizeof *copy);
  return copy ? memcpy(copy, &converter, sizeof *copy) : (iconv_t)-1;
}

int iconv_close(iconv_t converter) {
  free(converter);
  return 0;
}

static int shift_of(const struct encoding *encoding, int index) {
  return 8 * (encoding->is_big_endian ? encoding->unit_size - 1 - index : index);
}

static uint32_t read_unit(const struct encoding *encoding, const char *bytes) {
  uint32_t unit = 0;
  for (int index = 0; index < encoding->unit_size; index++)
    unit |= (uint32_t)(unsigned char)bytes[index] << shift_of(encoding, index);
  return unit;
}

static size_t decode(const struct encoding *encoding, wchar_t *character, const char *bytes,
                     size_t size) {
  size_t used = encoding->unit_size;
  if (used == 0) {
    used = __utf8_decode(character, bytes, size, &(mbstate_t){0});
    return MAX(used, 1);
  }
  if (size < used) return ENCODING_INCOMPLETE;
  uint32_t value = read_unit(encoding, bytes);
  if (used == 2 && (value & 0xfc00) == 0xd800) {
    if (size < 4) return ENCODING_INCOMPLETE;
    uint32_t low = read_unit(encoding, bytes + 2);
    if ((low & 0xfc00) == 0xdc00) value = (value - 0xd7c0) << 10 | (low & 0x3ff);
    used = 4;
  }
  *character = value;
  return value > encoding->last_character || (value >= 0xd800 && value < 0xe000) ? ENCODING_ERROR
                                                                                 : used;
}

static size_t encode(const struct encoding *encoding, char *bytes, uint32_t character) {
  if (encoding->unit_size == 0) return __utf8_encode(bytes, character);
  if (encoding->unit_size == 2 && character > 0xffff)
    return encode(encoding, bytes, 0xd7c0 + (character >> 10)) +
           encode(encoding, bytes + 2, 0xdc00 + (character & 0x3ff));
  for (int index = 0; index < encoding->unit_size; index++)
    bytes[index] = character >> shift_of(encoding, index);
  return encoding->unit_size;
}

static void read_order_mark(struct encoding *encoding, char **input, size_t *input_size) {
  encoding->awaits_order_mark = false;
  encoding->is_big_endian = true;
  encoding->is_big_endian = read_unit(encoding, *input) == ORDER_MARK;
  if (read_unit(encoding, *input) != ORDER_MARK) return;
  *input += encoding->unit_size;
  *input_size -= encoding->unit_size;
}

size_t iconv(iconv_t handle, char **input, size_t *input_size, char **output, size_t *output_size) {
  struct converter *converter = handle;
  struct encoding *from = &converter->from, *to = &converter->to;
  if (!input || !*input) return 0;
  if (from->awaits_order_mark && *input_size >= from->unit_size)
    read_order_mark(from, input, input_size);
  size_t lossy_count = 0;
  for (size_t used; *input_size > 0; *input += used, *input_size -= used) {
    wchar_t character;
    used = decode(from, &character, *input, *input_size);
    if (used == ENCODING_INCOMPLETE) return FAIL(EINVAL);
    if (used == ENCODING_ERROR) {
      if (!converter->ignores) return FAIL(EILSEQ);
      used = MAX(from->unit_size, 1);
      continue;
    }
    if ((uint32_t)character > to->last_character) {
      if (!converter->substitutes && !converter->ignores) return FAIL(EILSEQ);
      lossy_count++;
      if (!converter->substitutes) continue;
      character = '?';
    }
    char bytes[8];
    size_t size = to->awaits_order_mark ? encode(to, bytes, ORDER_MARK) : 0;
    size += encode(to, bytes + size, character);
    if (size > *output_size) return FAIL(E2BIG);
    to->awaits_order_mark = false;
    *output = mempcpy(*output, bytes, size);
    *output_size -= size;
  }
  return lossy_count;
}
