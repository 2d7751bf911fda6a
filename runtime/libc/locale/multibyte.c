/* Conversions between multibyte text and wide characters: UTF-8, or only ASCII in the C locale. */
#include "internal/text.h"
#include "internal/thread.h"
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <uchar.h>

/* A unit came from the state, and no input was used. */
#define ENCODING_PENDING ((size_t)(-3))

/* mbstate_t's __remaining is the number of bytes still to come, plus the sequence's length times 8.
 * Units waiting to be handed out by mbrtoc8 and mbrtoc16 are marked thus instead. */
enum { HAS_PENDING_UNITS = 64 };

bool __locale_is_utf8(void) {
  locale_t locale = thread_self()->locale;
  return locale ? locale->is_utf8 : __process.is_utf8;
}

size_t __ctype_get_mb_cur_max(void) {
  return __locale_is_utf8() ? 4 : 1;
}

static bool is_scalar_value(uint32_t character) {
  return character < 0xd800 || (character >= 0xe000 && character <= 0x10ffff);
}

size_t __utf8_encode(char *bytes, wchar_t character) {
  uint32_t value = character;
  if (value < 0x80) {
    *bytes = value;
    return 1;
  }
  if (!is_scalar_value(value)) return FAIL(EILSEQ);
  size_t size = value < 0x800 ? 2 : value < 0x10000 ? 3 : 4;
  for (size_t index = size - 1; index > 0; index--, value >>= 6) bytes[index] = 0x80 | (value & 63);
  bytes[0] = 0xf00 >> size | value;
  return size;
}

size_t __utf8_decode(wchar_t *result, const char *bytes, size_t size, mbstate_t *state) {
  static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
  unsigned remaining = state->__remaining % 8, length = state->__remaining / 8;
  uint32_t value = state->__value;
  *state = (mbstate_t){0};
  for (size_t used = 0; used < size;) {
    unsigned char byte = bytes[used++];
    if (remaining == 0) {
      if (byte >= 0x80 && (byte < 0xc2 || byte > 0xf4)) return FAIL(EILSEQ);
      remaining = length = byte < 0x80 ? 1 : byte < 0xe0 ? 2 : byte < 0xf0 ? 3 : 4;
      value = byte & 0xff >> length;
    } else {
      if (!is_utf8_continuation(byte)) return FAIL(EILSEQ);
      value = value << 6 | (byte & 63);
    }
    if (--remaining > 0) continue;
    if (value < smallest[length] || !is_scalar_value(value)) return FAIL(EILSEQ);
    *result = value;
    return value ? used : 0;
  }
  if (remaining > 0) *state = (mbstate_t){remaining + 8 * length, value};
  return ENCODING_INCOMPLETE;
}

char *__wide_to_utf8(const wchar_t *text) {
  char *result = malloc(4 * wcslen(text) + 1);
  for (size_t length = 0; result; text++) {
    size_t size = __utf8_encode(result + length, *text);
    if (size == ENCODING_ERROR) {
      free(result);
      return NULL;
    }
    if (!*text) break;
    length += size;
  }
  return result;
}

size_t __utf8_to_wide(wchar_t *target, size_t capacity, const char *text, size_t size) {
  size_t count = 0;
  for (const char *end = text + size; text < end; count++) {
    wchar_t character;
    size_t used = __utf8_decode(&character, text, end - text, &(mbstate_t){0});
    if (used >= ENCODING_INCOMPLETE) return FAIL(EILSEQ);
    if (count < capacity) target[count] = character;
    text += MAX(used, 1);
  }
  return count;
}

/* Stands in for a null state. */
static mbstate_t shared_state;

size_t mbrtowc(wchar_t *result, const char *bytes, size_t size, mbstate_t *state) {
  wchar_t ignored;
  if (!bytes) return mbrtowc(NULL, "", 1, state);
  if (size > 0 && *bytes & 0x80 && !__locale_is_utf8()) return FAIL(EILSEQ);
  return __utf8_decode(result ? result : &ignored, bytes, size, state ? state : &shared_state);
}

size_t wcrtomb(char *bytes, wchar_t character, mbstate_t *state) {
  if (!bytes) return 1;
  if ((uint32_t)character >= 0x80 && !__locale_is_utf8()) return FAIL(EILSEQ);
  return __utf8_encode(bytes, character);
}

int mbsinit(const mbstate_t *state) {
  return !state || state->__remaining == 0;
}

size_t mbrlen(const char *bytes, size_t size, mbstate_t *state) {
  return mbrtowc(NULL, bytes, size, state);
}

wint_t btowc(int byte) {
  return byte >= 0 && byte < 0x80 ? (wint_t)byte : WEOF;
}

int wctob(wint_t character) {
  return character < 0x80 ? (int)character : EOF;
}

int mblen(const char *bytes, size_t size) {
  return mbtowc(NULL, bytes, size);
}

int wctomb(char *bytes, wchar_t character) {
  return bytes ? (int)wcrtomb(bytes, character, NULL) : 0;
}

int mbtowc(wchar_t *result, const char *bytes, size_t size) {
  size_t used = mbrtowc(result, bytes, size, &(mbstate_t){0});
  return used >= ENCODING_INCOMPLETE ? FAIL(EILSEQ) : (int)used;
}

size_t mbsnrtowcs(wchar_t *target, const char **source, size_t size, size_t capacity,
                  mbstate_t *state) {
  mbstate_t trial = state ? *state : shared_state;
  const char *cursor = *source;
  size_t count = 0;
  for (; !target || count < capacity; count++) {
    size_t used = mbrtowc(target ? target + count : NULL, cursor, size, target ? state : &trial);
    if (used == 0) {
      cursor = NULL;
      break;
    }
    if (used == ENCODING_ERROR) {
      count = ENCODING_ERROR;
      break;
    }
    if (used == ENCODING_INCOMPLETE) {
      cursor += size;
      break;
    }
    cursor += used;
    size -= used;
  }
  if (target) *source = cursor;
  return count;
}

size_t wcsnrtombs(char *target, const wchar_t **source, size_t count, size_t capacity,
                  mbstate_t *state) {
  const wchar_t *cursor = *source;
  size_t length = 0;
  for (; count > 0; count--, cursor++) {
    char bytes[MB_LEN_MAX];
    if (target && length == capacity) break;
    size_t size = wcrtomb(bytes, *cursor, state);
    if (size == ENCODING_ERROR) {
      length = ENCODING_ERROR;
      break;
    }
    if (target && size > capacity - length) break;
    if (target) memcpy(target + length, bytes, size);
    if (!*cursor) {
      cursor = NULL;
      break;
    }
    length += size;
  }
  if (target) *source = cursor;
  return length;
}

size_t mbsrtowcs(wchar_t *target, const char **source, size_t capacity, mbstate_t *state) {
  return mbsnrtowcs(target, source, SIZE_MAX, capacity, state);
}

size_t wcsrtombs(char *target, const wchar_t **source, size_t capacity, mbstate_t *state) {
  return wcsnrtombs(target, source, SIZE_MAX, capacity, state);
}

size_t mbstowcs(wchar_t *target, const char *source, size_t capacity) {
  return mbsrtowcs(target, &source, capacity, &(mbstate_t){0});
}

size_t wcstombs(char *target, const wchar_t *source, size_t capacity) {
  return wcsrtombs(target, &source, capacity, NULL);
}

size_t mbrtoc32(char32_t *result, const char *bytes, size_t size, mbstate_t *state) {
  return mbrtowc((wchar_t *)result, bytes, size, state);
}

size_t c32rtomb(char *bytes, char32_t character, mbstate_t *state) {
  return wcrtomb(bytes, character, state);
}

/* Decodes one character into units of 8 or 16 bits, and hands them out one per call. */
static size_t next_unit(unsigned *unit, int bits, const char *bytes, size_t size,
                        mbstate_t *state) {
  if (!state) state = &shared_state;
  size_t used = ENCODING_PENDING;
  uint32_t units = state->__value;
  if (state->__remaining != HAS_PENDING_UNITS) {
    wchar_t character = 0;
    used = mbrtowc(&character, bytes, size, state);
    if (used >= ENCODING_INCOMPLETE) return used;
    units = 0;
    if (bits == 8)
      __utf8_encode((char *)&units, character);
    else if (character < 0x10000)
      units = character;
    else
      units = (0xd7c0 + (character >> 10)) | (0xdc00u + (character & 0x3ff)) << 16;
  }
  *unit = units & ((1u << bits) - 1);
  *state = (mbstate_t){units >> bits ? HAS_PENDING_UNITS : 0, units >> bits};
  return used;
}

size_t mbrtoc8(char8_t *result, const char *bytes, size_t size, mbstate_t *state) {
  unsigned unit;
  size_t used = next_unit(&unit, 8, bytes, size, state);
  if (result && bytes && used < ENCODING_INCOMPLETE) *result = unit;
  return used;
}

size_t mbrtoc16(char16_t *result, const char *bytes, size_t size, mbstate_t *state) {
  unsigned unit;
  size_t used = next_unit(&unit, 16, bytes, size, state);
  if (result && bytes && used < ENCODING_INCOMPLETE) *result = unit;
  return used;
}

size_t c8rtomb(char *bytes, char8_t unit, mbstate_t *state) {
  wchar_t character;
  size_t used =
      __utf8_decode(&character, bytes ? (char *)&unit : "", 1, state ? state : &shared_state);
  return used == ENCODING_INCOMPLETE ? 0
         : used == ENCODING_ERROR    ? used
                                     : wcrtomb(bytes, character, state);
}

size_t c16rtomb(char *bytes, char16_t unit, mbstate_t *state) {
  if (!state) state = &shared_state;
  unsigned high = state->__value;
  *state = (mbstate_t){0};
  if (!bytes) return 1;
  if (!high && (unit & 0xfc00) == 0xd800) {
    *state = (mbstate_t){HAS_PENDING_UNITS, unit};
    return 0;
  }
  if (high && (unit & 0xfc00) != 0xdc00) return FAIL(EILSEQ);
  return wcrtomb(bytes, high ? (high - 0xd7c0) << 10 | (unit & 0x3ff) : unit, state);
}
