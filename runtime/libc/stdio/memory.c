/* Streams on the program's own functions, and on memory. */
#include "stdio/stream.h"
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

static ssize_t read_nothing(void *cookie, char *target, size_t size) {
  return 0;
}

static ssize_t discard(void *cookie, const char *source, size_t size) {
  return size;
}

static int refuse_seek(void *cookie, off_t *offset, int origin) {
  return FAIL(ESPIPE);
}

static int close_nothing(void *cookie) {
  return 0;
}

FILE *fopencookie(void *cookie, const char *mode, cookie_io_functions_t functions) {
  if (!functions.read) functions.read = read_nothing;
  if (!functions.write) functions.write = discard;
  if (!functions.seek) functions.seek = refuse_seek;
  if (!functions.close) functions.close = close_nothing;
  int flags = __parse_mode(mode);
  return flags < 0 ? NULL : __stream_create(flags, cookie, functions);
}

struct memory_file {
  char *bytes;
  size_t position, length, capacity;
  bool appends;
  /* Where open_memstream publishes its contents; null for a file of fixed size. */
  char **published_bytes;
  size_t *published_length;
};

static void publish(struct memory_file *file) {
  if (!file->published_bytes) return;
  *file->published_bytes = file->bytes;
  *file->published_length = MIN(file->position, file->length);
}

static ssize_t read_memory(void *cookie, char *target, size_t size) {
  struct memory_file *file = cookie;
  if (file->position >= file->length) return 0;
  size = MIN(size, file->length - file->position);
  memcpy(target, file->bytes + file->position, size);
  file->position += size;
  return size;
}

static ssize_t write_memory(void *cookie, const char *source, size_t size) {
  struct memory_file *file = cookie;
  if (file->appends) file->position = file->length;
  if (file->published_bytes && file->position + size >= file->capacity) {
    size_t capacity = MAX(2 * file->capacity, file->position + size + 1);
    char *bytes = realloc(file->bytes, capacity);
    if (!bytes) return -1;
    if (file->position > file->length)
      memset(bytes + file->length, 0, file->position - file->length);
    file->bytes = bytes;
    file->capacity = capacity;
  } else if (file->published_bytes && file->position > file->length) {
    memset(file->bytes + file->length, 0, file->position - file->length);
  }
  size = MIN(size, file->capacity - file->position);
  if (size == 0) return FAIL(ENOSPC);
  memcpy(file->bytes + file->position, source, size);
  file->position += size;
  if (file->position > file->length) {
    file->length = file->position;
    if (file->length < file->capacity) file->bytes[file->length] = 0;
  }
  publish(file);
  return size;
}

static int seek_memory(void *cookie, off_t *offset, int origin) {
  struct memory_file *file = cookie;
  *offset += origin == SEEK_CUR ? file->position : origin == SEEK_END ? file->length : 0;
  if (*offset < 0 || *offset > PTRDIFF_MAX ||
      (!file->published_bytes && (size_t)*offset > file->capacity))
    return FAIL(EINVAL);
  file->position = *offset;
  publish(file);
  return 0;
}

static int close_memory(void *cookie) {
  struct memory_file *file = cookie;
  publish(file);
  if (file->published_bytes) file->bytes[*file->published_length] = 0;
  free(file);
  return 0;
}

static FILE *open_memory(struct memory_file *file, int flags) {
  FILE *stream = __stream_create(
      flags, file, (cookie_io_functions_t){read_memory, write_memory, seek_memory, close_memory});
  if (!stream) free(file);
  return stream;
}

FILE *fmemopen(void *buffer, size_t size, const char *mode) {
  int flags = __parse_mode(mode);
  if (flags < 0) return NULL;
  if (size > PTRDIFF_MAX) return FAIL_NULL(ENOMEM);
  struct memory_file *file = calloc(1, sizeof *file + (buffer ? 0 : size));
  if (!file) return NULL;
  file->bytes = buffer ? buffer : (char *)(file + 1);
  file->capacity = size;
  file->appends = flags & O_APPEND;
  if (file->appends)
    file->position = file->length = strnlen(file->bytes, size);
  else if (!(flags & O_TRUNC))
    file->length = size;
  else if (flags & O_RDWR && size > 0)
    file->bytes[0] = 0;
  return open_memory(file, flags);
}

FILE *open_memstream(char **bytes, size_t *length) {
  struct memory_file *file = calloc(1, sizeof *file);
  char *empty = calloc(1, 1);
  FILE *stream = file ? open_memory(file, O_WRONLY) : NULL;
  if (!stream || !empty) {
    if (stream) fclose(stream);
    free(empty);
    return NULL;
  }
  *file = (struct memory_file){
      .bytes = empty, .capacity = 1, .published_bytes = bytes, .published_length = length};
  publish(file);
  return stream;
}
