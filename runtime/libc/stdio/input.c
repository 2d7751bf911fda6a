/* Reading bytes, lines and blocks. */
#include "stdio/stream.h"
#include <errno.h>
#include <stdlib.h>
#include <string.h>

static NOINLINE int get_slowly(FILE *stream) {
  LOCK_STREAM(stream);
  return stream_get(stream);
}

int fgetc(FILE *stream) {
  if (__process.is_threaded || stream->read_position >= stream->read_end) return get_slowly(stream);
  return *stream->read_position++;
}

int fgetc_unlocked(FILE *stream) {
  return stream->read_position < stream->read_end ? *stream->read_position++ : get_slowly(stream);
}

int getchar(void) {
  return fgetc(stdin);
}

int getchar_unlocked(void) {
  return fgetc_unlocked(stdin);
}

int ungetc(int byte, FILE *stream) {
  LOCK_STREAM(stream);
  return __stream_unget(stream, byte);
}

size_t fread(void *target, size_t size, size_t count, FILE *stream) {
  LOCK_STREAM(stream);
  size_t total = size * count, done = __stream_read(stream, target, total);
  return total == 0 ? 0 : done == total ? count : done / size;
}

int getw(FILE *stream) {
  int word;
  return fread(&word, sizeof word, 1, stream) ? word : EOF;
}

/* Copies up to `limit` bytes, stopping after the delimiter. */
static size_t read_until(FILE *stream, char *target, size_t limit, int delimiter) {
  size_t length = 0;
  while (length < limit && (stream->read_position < stream->read_end || __stream_fill(stream))) {
    size_t count = MIN(limit - length, (size_t)(stream->read_end - stream->read_position));
    unsigned char *found = memchr(stream->read_position, delimiter, count);
    if (found) count = found + 1 - stream->read_position;
    memcpy(target + length, stream->read_position, count);
    stream->read_position += count;
    length += count;
    if (found) break;
  }
  return length;
}

char *fgets(char *line, int size, FILE *stream) {
  if (size < 1) return NULL;
  LOCK_STREAM(stream);
  size_t length = read_until(stream, line, size - 1, '\n');
  if (length == 0 && size > 1) return NULL;
  line[length] = 0;
  return line;
}

char *gets(char *line) {
  if (!fgets(line, INT32_MAX, stdin)) return NULL;
  *strchrnul(line, '\n') = 0;
  return line;
}

ssize_t getdelim(char **line, size_t *capacity, int delimiter, FILE *stream) {
  if (!line || !capacity) return FAIL(EINVAL);
  LOCK_STREAM(stream);
  if (!*line) *capacity = 0;
  size_t length = 0;
  do {
    if (length + 1 >= *capacity) {
      size_t larger = MAX(2 * *capacity, 120);
      char *moved = realloc(*line, larger);
      if (!moved) {
        stream->flags |= STREAM_FAILED;
        return -1;
      }
      *line = moved;
      *capacity = larger;
    }
    length += read_until(stream, *line + length, *capacity - length - 1, delimiter);
  } while (length + 1 == *capacity && (*line)[length - 1] != (char)delimiter);
  if (length == 0) return -1;
  (*line)[length] = 0;
  return length;
}

ssize_t getline(char **line, size_t *capacity, FILE *stream) {
  return getdelim(line, capacity, '\n', stream);
}

ALIAS(getc, fgetc);
ALIAS(getc_unlocked, fgetc_unlocked);
ALIAS(fread_unlocked, fread);
ALIAS(fgets_unlocked, fgets);
