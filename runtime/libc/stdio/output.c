/* Writing bytes, lines and blocks. */
#include "stdio/stream.h"
#include <string.h>

static NOINLINE int put_slowly(unsigned char byte, FILE *stream) {
  return __stream_write(stream, &byte, 1) ? byte : EOF;
}

static inline int put(unsigned char byte, FILE *stream) {
  if (UNLIKELY(stream->write_position >= stream->write_end)) return put_slowly(byte, stream);
  *stream->write_position++ = byte;
  return byte;
}

static NOINLINE int put_locked(int byte, FILE *stream) {
  LOCK_STREAM(stream);
  return put(byte, stream);
}

int fputc(int byte, FILE *stream) {
  return __process.is_threaded ? put_locked(byte, stream) : put(byte, stream);
}

int fputc_unlocked(int byte, FILE *stream) {
  return put(byte, stream);
}

int putchar(int byte) {
  return fputc(byte, stdout);
}

int putchar_unlocked(int byte) {
  return put(byte, stdout);
}

size_t fwrite(const void *source, size_t size, size_t count, FILE *stream) {
  LOCK_STREAM(stream);
  size_t total = size * count;
  if (total == 0) return 0;
  if (stream->write_position < stream->write_end &&
      total <= (size_t)(stream->write_end - stream->write_position)) {
    stream->write_position = (unsigned char *)memcpy(stream->write_position, source, total) + total;
    return count;
  }
  return __stream_write(stream, source, total) / size;
}

int fputs(const char *text, FILE *stream) {
  size_t length = strlen(text);
  return fwrite(text, 1, length, stream) == length ? 1 : EOF;
}

int puts(const char *text) {
  LOCK_STREAM(stdout);
  size_t length = strlen(text);
  return fwrite(text, 1, length, stdout) == length && put('\n', stdout) != EOF
             ? (int)MIN(length + 1, INT32_MAX)
             : EOF;
}

int putw(int word, FILE *stream) {
  return fwrite(&word, sizeof word, 1, stream) ? 0 : EOF;
}

ALIAS(putc, fputc);
ALIAS(putc_unlocked, fputc_unlocked);
ALIAS(fwrite_unlocked, fwrite);
ALIAS(fputs_unlocked, fputs);
