/* Opening and closing streams, choosing their buffers, and moving in them. */
#include "internal/syscall.h"
#include "stdio/stream.h"
#include <fcntl.h>
#include <limits.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <string.h>

int __parse_mode(const char *mode) {
  if (!*mode || !strchr("rwa", *mode)) return FAIL(EINVAL);
  int flags = *mode == 'r' ? O_RDONLY : O_WRONLY | O_CREAT | (*mode == 'w' ? O_TRUNC : O_APPEND);
  for (mode++; *mode && *mode != ','; mode++) {
    if (*mode == '+') flags = (flags & ~O_ACCMODE) | O_RDWR;
    if (*mode == 'x') flags |= O_EXCL;
    if (*mode == 'e') flags |= O_CLOEXEC;
  }
  return flags;
}

static int stream_flags_for(int open_flags) {
  int access = open_flags & O_ACCMODE;
  return (access != O_WRONLY ? STREAM_READABLE : 0) | (access != O_RDONLY ? STREAM_WRITABLE : 0) |
         (open_flags & O_APPEND ? STREAM_APPENDS : 0);
}

FILE *__stream_create(int open_flags, void *cookie, cookie_io_functions_t functions) {
  FILE *stream = malloc(sizeof *stream + PUSHBACK_SIZE + BUFSIZ);
  if (!stream) return NULL;
  HOLD_LOCK(&__open_streams_lock);
  *stream = (FILE){.buffer = (unsigned char *)(stream + 1) + PUSHBACK_SIZE,
                   .capacity = BUFSIZ,
                   .offset = -1,
                   .flags = stream_flags_for(open_flags),
                   .descriptor = -1,
                   .cookie = cookie,
                   .functions = functions,
                   .next = __open_streams};
  if (stream->next) stream->next->previous = stream;
  return __open_streams = stream;
}

static void attach(FILE *stream, int descriptor, int open_flags) {
  stream->descriptor = descriptor;
  stream->cookie = stream;
  stream->functions = __descriptor_functions;
  stream->flags = (stream->flags & STREAM_IS_STATIC) | stream_flags_for(open_flags);
  if (stream->flags & STREAM_WRITABLE) stream->flags |= STREAM_MAY_BE_TERMINAL;
  int saved_errno = errno;
  if (open_flags & O_APPEND && !(stream->flags & STREAM_READABLE))
    system_seek(descriptor, 0, SEEK_END);
  errno = saved_errno;
}

static FILE *create_on(int descriptor, int open_flags) {
  FILE *stream = __stream_create(open_flags, NULL, __descriptor_functions);
  if (stream) attach(stream, descriptor, open_flags);
  return stream;
}

FILE *fopen(const char *path, const char *mode) {
  int flags = __parse_mode(mode);
  int descriptor = flags < 0 ? -1 : open(path, flags, 0666);
  if (descriptor < 0) return NULL;
  FILE *stream = create_on(descriptor, flags);
  if (!stream) KERNEL(close, descriptor);
  return stream;
}

FILE *fdopen(int descriptor, const char *mode) {
  int flags = __parse_mode(mode);
  int current = flags < 0 ? -1 : SYSCALL(fcntl, descriptor, F_GETFL, 0);
  if (current < 0) return NULL;
  if ((current & O_ACCMODE) != O_RDWR && (current ^ flags) & O_ACCMODE) return FAIL_NULL(EINVAL);
  if (flags & O_APPEND) KERNEL(fcntl, descriptor, F_SETFL, current | O_APPEND);
  return create_on(descriptor, flags);
}

/* Leaves a stream on which everything fails. */
static int detach(FILE *stream) {
  int result = __stream_flush(stream);
  bool is_open = stream->flags & (STREAM_READABLE | STREAM_WRITABLE);
  if (!is_open)
    result = FAIL(EBADF);
  else if (stream->functions.close(stream->cookie) != 0)
    result = EOF;
  stream_forget_buffer(stream);
  stream->flags &= STREAM_IS_STATIC;
  stream->descriptor = -1;
  return result;
}

/* The new file takes the old one's descriptor, so that child processes see the change too. */
FILE *freopen(const char *path, const char *mode, FILE *stream) {
  LOCK_STREAM(stream);
  char own_path[32];
  if (!path) {
    snprintf(own_path, sizeof own_path, "/proc/self/fd/%d", stream->descriptor);
    path = own_path;
  }
  __stream_flush(stream);
  int flags = __parse_mode(mode);
  int descriptor = flags < 0 ? -1 : open(path, flags, 0666);
  if (descriptor < 0 || stream->descriptor < 0) {
    int saved_errno = errno;
    detach(stream);
    errno = saved_errno;
    if (descriptor < 0) return NULL;
  } else if (descriptor != stream->descriptor) {
#ifdef __wasi__
    KERNEL(renumber, descriptor, stream->descriptor);
#else
    KERNEL(dup3, descriptor, stream->descriptor, flags & O_CLOEXEC);
    KERNEL(close, descriptor);
#endif
    descriptor = stream->descriptor;
  }
  stream_forget_buffer(stream);
  stream->orientation = 0;
  attach(stream, descriptor, flags);
  return stream;
}

static void unlink_stream(FILE *stream) {
  HOLD_LOCK(&__open_streams_lock);
  if (stream->next) stream->next->previous = stream->previous;
  *(stream->previous ? &stream->previous->next : &__open_streams) = stream->next;
}

int fclose(FILE *stream) {
  bool is_static = stream->flags & STREAM_IS_STATIC;
  if (!is_static) unlink_stream(stream);
  int result;
  {
    LOCK_STREAM(stream);
    result = detach(stream);
  }
  if (!is_static) free(stream);
  return result;
}

int fflush(FILE *stream) {
  if (!stream) return __flush_all_streams();
  LOCK_STREAM(stream);
  return __stream_flush(stream);
}

ALIAS(fflush_unlocked, fflush);

int setvbuf(FILE *stream, char *buffer, int mode, size_t size) {
  if (mode != _IOFBF && mode != _IOLBF && mode != _IONBF) return FAIL(EINVAL);
  LOCK_STREAM(stream);
  if (__stream_flush(stream) != 0) return EOF;
  stream->flags &= ~(STREAM_LINE_BUFFERED | STREAM_UNBUFFERED | STREAM_MAY_BE_TERMINAL);
  stream->flags |= mode == _IOLBF ? STREAM_LINE_BUFFERED : mode == _IONBF ? STREAM_UNBUFFERED : 0;
  /* The caller's memory is worth using only if it is larger than the stream's own. */
  if (buffer && size > BUFSIZ + PUSHBACK_SIZE && !stream->read_end) {
    stream->buffer = (unsigned char *)buffer + PUSHBACK_SIZE;
    stream->capacity = size - PUSHBACK_SIZE;
  }
  return 0;
}

void setbuffer(FILE *stream, char *buffer, size_t size) {
  setvbuf(stream, buffer, buffer ? _IOFBF : _IONBF, size);
}

void setbuf(FILE *stream, char *buffer) {
  setbuffer(stream, buffer, BUFSIZ);
}

void setlinebuf(FILE *stream) {
  setvbuf(stream, NULL, _IOLBF, 0);
}

static bool seek_in_buffer(FILE *stream, off_t offset, int origin) {
  if (!stream->read_end || stream->offset < 0 || stream->flags & STREAM_ALTERED) return false;
  if (origin != SEEK_SET && origin != SEEK_CUR) return false;
  off_t start = origin == SEEK_SET ? stream->offset - (stream->read_end - stream->buffer)
                                   : stream->buffer - stream->read_position;
  if (offset < start || offset > start + (stream->read_end - stream->buffer)) return false;
  stream->read_position = stream->buffer + (offset - start);
  return true;
}

int fseeko(FILE *stream, off_t offset, int origin) {
  LOCK_STREAM(stream);
  if (!seek_in_buffer(stream, offset, origin)) {
    if (stream->write_position && __stream_flush(stream) != 0) return -1;
    if (origin == SEEK_CUR) offset -= stream->read_end - stream->read_position;
    if (stream->functions.seek(stream->cookie, &offset, origin) != 0) return -1;
    stream_forget_buffer(stream);
    stream->offset = offset;
  }
  stream->flags &= ~STREAM_AT_END;
  return 0;
}

off_t ftello(FILE *stream) {
  LOCK_STREAM(stream);
  size_t pending = __fpending(stream);
  off_t offset = stream->offset;
  if (offset < 0 || stream->write_position || !stream->read_end) {
    offset = 0;
    int origin = pending && stream->flags & STREAM_APPENDS ? SEEK_END : SEEK_CUR;
    if (stream->functions.seek(stream->cookie, &offset, origin) != 0) return -1;
    if (stream->read_end) stream->offset = offset;
  }
  return offset + pending - (stream->read_end - stream->read_position);
}

int fseek(FILE *stream, long offset, int origin) {
  return fseeko(stream, offset, origin);
}

long ftell(FILE *stream) {
  off_t offset = ftello(stream);
  return offset > LONG_MAX ? FAIL(EOVERFLOW) : offset;
}

int fgetpos(FILE *stream, fpos_t *position) {
  return (position->__offset = ftello(stream)) < 0 ? -1 : 0;
}

int fsetpos(FILE *stream, const fpos_t *position) {
  return fseeko(stream, position->__offset, SEEK_SET);
}

void rewind(FILE *stream) {
  fseeko(stream, 0, SEEK_SET);
  clearerr(stream);
}

void clearerr(FILE *stream) {
  LOCK_STREAM(stream);
  stream->flags &= ~(STREAM_AT_END | STREAM_FAILED);
}

int feof(FILE *stream) {
  return (stream->flags & STREAM_AT_END) != 0;
}

int ferror(FILE *stream) {
  return (stream->flags & STREAM_FAILED) != 0;
}

int fileno(FILE *stream) {
  return stream->descriptor < 0 ? FAIL(EBADF) : stream->descriptor;
}

ALIAS(clearerr_unlocked, clearerr);
ALIAS(feof_unlocked, feof);
ALIAS(ferror_unlocked, ferror);
ALIAS(fileno_unlocked, fileno);

size_t __fpending(FILE *stream) {
  return stream->write_position ? stream->write_position - stream->buffer : 0;
}

void __fpurge(FILE *stream) {
  stream_forget_buffer(stream);
}

int __freadable(FILE *stream) {
  return (stream->flags & STREAM_READABLE) != 0;
}

int __fwritable(FILE *stream) {
  return (stream->flags & STREAM_WRITABLE) != 0;
}

int __freading(FILE *stream) {
  return stream->read_end || !__fwritable(stream);
}

int __fwriting(FILE *stream) {
  return stream->write_position || !__freadable(stream);
}

int __flbf(FILE *stream) {
  return (stream->flags & STREAM_LINE_BUFFERED) != 0;
}

size_t __fbufsize(FILE *stream) {
  return stream->capacity;
}
