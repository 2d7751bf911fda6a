/* Streams of wide characters, and wprintf and wscanf, which run the narrow engines on UTF-8. */
#include "internal/variadic.h"
#include "stdio/format.h"
#include "stdio/scan.h"
#include "stdio/stream.h"
#include <errno.h>
#include <limits.h>
#include <stdlib.h>

int fwide(FILE *stream, int mode) {
  LOCK_STREAM(stream);
  if (stream->orientation == 0) stream->orientation = (mode > 0) - (mode < 0);
  return stream->orientation;
}

wint_t fgetwc(FILE *stream) {
  LOCK_STREAM(stream);
  fwide(stream, 1);
  mbstate_t state = {0};
  wchar_t character;
  size_t used = ENCODING_INCOMPLETE;
  for (int byte; used == ENCODING_INCOMPLETE && (byte = stream_get(stream)) != EOF;)
    used = mbrtowc(&character, &(char){byte}, 1, &state);
  if (used < ENCODING_INCOMPLETE) return character;
  if (used == ENCODING_ERROR || !mbsinit(&state)) {
    errno = EILSEQ;
    stream->flags |= STREAM_FAILED;
  }
  return WEOF;
}

wint_t ungetwc(wint_t character, FILE *stream) {
  LOCK_STREAM(stream);
  fwide(stream, 1);
  char bytes[MB_LEN_MAX];
  size_t size = character == WEOF ? ENCODING_ERROR : wcrtomb(bytes, character, NULL);
  if (size == ENCODING_ERROR) return WEOF;
  while (size > 0) {
    if (__stream_unget(stream, (unsigned char)bytes[--size]) == EOF) return WEOF;
  }
  return character;
}

/* A character that the locale cannot encode is written as a question mark. */
wint_t fputwc(wchar_t character, FILE *stream) {
  LOCK_STREAM(stream);
  fwide(stream, 1);
  char bytes[MB_LEN_MAX] = "?";
  size_t size = wcrtomb(bytes, character, NULL);
  return fwrite(bytes, size == ENCODING_ERROR ? 1 : size, 1, stream) ? (wint_t)character : WEOF;
}

ALIAS(getwc, fgetwc);
ALIAS(putwc, fputwc);

wint_t getwchar(void) {
  return fgetwc(stdin);
}

wint_t putwchar(wchar_t character) {
  return fputwc(character, stdout);
}

wchar_t *fgetws(wchar_t *line, int capacity, FILE *stream) {
  LOCK_STREAM(stream);
  int length = 0;
  for (wint_t character = 0;
       length < capacity - 1 && character != '\n' && (character = fgetwc(stream)) != WEOF;)
    line[length++] = character;
  if (length == 0 && capacity != 1) return NULL;
  line[length] = 0;
  return line;
}

int fputws(const wchar_t *text, FILE *stream) {
  LOCK_STREAM(stream);
  for (; *text; text++) {
    if (fputwc(*text, stream) == WEOF) return -1;
  }
  return 1;
}

static int format_as_utf8(char **result, const wchar_t *format, va_list list) {
  char *narrow_format = __wide_to_utf8(format);
  int size = narrow_format ? __format_allocated(result, true, narrow_format, list) : -1;
  free(narrow_format);
  return size;
}

int vswprintf(wchar_t *target, size_t capacity, const wchar_t *format, va_list list) {
  char *text;
  int size = format_as_utf8(&text, format, list);
  if (size < 0) return -1;
  size_t count = __utf8_to_wide(target, capacity, text, size);
  free(text);
  if (capacity > 0) target[MIN(count, capacity - 1)] = 0;
  return count < capacity ? (int)count : -1;
}

int vfwprintf(FILE *stream, const wchar_t *format, va_list list) {
  LOCK_STREAM(stream);
  fwide(stream, 1);
  char *text;
  int size = format_as_utf8(&text, format, list), kept = 0, count = 0;
  if (size < 0) return -1;
  bool is_utf8 = __locale_is_utf8();
  for (int index = 0; index < size; index++) {
    bool starts_character = !is_utf8_continuation(text[index]);
    count += starts_character;
    if (is_utf8 || starts_character)
      text[kept++] = is_utf8 || !(text[index] & 0x80) ? text[index] : '?';
  }
  if (fwrite(text, 1, kept, stream) < (size_t)kept) count = -1;
  free(text);
  return count;
}

static int scan_wide(const struct source *source, const wchar_t *format, va_list list) {
  char *narrow_format = __wide_to_utf8(format);
  int assigned = narrow_format ? __scan(source, narrow_format, list) : EOF;
  free(narrow_format);
  return assigned;
}

static int get_from_stream(void *stream) {
  return fgetwc(stream);
}

static void unget_to_stream(void *stream, int character) {
  ungetwc(character, stream);
}

static int get_from_string(void *state) {
  const wchar_t **cursor = state;
  return **cursor ? *(*cursor)++ : EOF;
}

static void unget_to_string(void *state, int character) {
  --*(const wchar_t **)state;
}

int vfwscanf(FILE *stream, const wchar_t *format, va_list list) {
  LOCK_STREAM(stream);
  return scan_wide(&(struct source){get_from_stream, unget_to_stream, stream, true}, format, list);
}

int vswscanf(const wchar_t *text, const wchar_t *format, va_list list) {
  return scan_wide(&(struct source){get_from_string, unget_to_string, &text, true}, format, list);
}

int vwprintf(const wchar_t *format, va_list list) {
  return vfwprintf(stdout, format, list);
}

int vwscanf(const wchar_t *format, va_list list) {
  return vfwscanf(stdin, format, list);
}

int wprintf(const wchar_t *format, ...) {
  RETURN_WITH_LIST(format, vwprintf(format, list));
}

int fwprintf(FILE *stream, const wchar_t *format, ...) {
  RETURN_WITH_LIST(format, vfwprintf(stream, format, list));
}

int swprintf(wchar_t *target, size_t capacity, const wchar_t *format, ...) {
  RETURN_WITH_LIST(format, vswprintf(target, capacity, format, list));
}

int wscanf(const wchar_t *format, ...) {
  RETURN_WITH_LIST(format, vwscanf(format, list));
}

int fwscanf(FILE *stream, const wchar_t *format, ...) {
  RETURN_WITH_LIST(format, vfwscanf(stream, format, list));
}

int swscanf(const wchar_t *text, const wchar_t *format, ...) {
  RETURN_WITH_LIST(format, vswscanf(text, format, list));
}
