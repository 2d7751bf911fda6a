/* A stream is a buffer in front of four functions, which are those of a file descriptor unless it
 * came from fopencookie.
 *
 * At any time it is reading (read_end is set), writing (write_position is set) or neither. The
 * fast paths compare a position with its end, and that test fails in every other case: the wrong
 * direction, an exhausted buffer, and output that is not fully buffered. */
#pragma once

#include "internal/lock.h"
#include <stdio.h>

/* Bytes in front of every buffer, for ungetc. */
#define PUSHBACK_SIZE 64

enum stream_flag {
  STREAM_READABLE = 1,
  STREAM_WRITABLE = 2,
  STREAM_APPENDS = 4,
  STREAM_AT_END = 8,
  STREAM_FAILED = 16,
  STREAM_LINE_BUFFERED = 32,
  STREAM_UNBUFFERED = 64,
  /* The first write finds out, and buffers by line if so. */
  STREAM_MAY_BE_TERMINAL = 128,
  /* ungetc has made the buffer differ from the file. */
  STREAM_ALTERED = 256,
  STREAM_IS_STATIC = 512,
};

struct _IO_FILE {
  unsigned char *read_position, *read_end, *write_position, *write_end;
  unsigned char *buffer;
  size_t capacity;
  /* Where the underlying file is, if a seek has told us; otherwise -1. */
  off_t offset;
  int flags, descriptor;
  int orientation;
  /* The process behind popen. */
  int child;
  int lock, lock_depth;
  struct thread *lock_owner;
  void *cookie;
  cookie_io_functions_t functions;
  FILE *previous, *next;
};

extern HIDDEN FILE *__open_streams;
extern HIDDEN int __open_streams_lock;
extern HIDDEN const cookie_io_functions_t __descriptor_functions;

/* Translates fopen's mode into open's flags, or fails. */
HIDDEN int __parse_mode(const char *mode);
HIDDEN FILE *__stream_create(int open_flags, void *cookie, cookie_io_functions_t functions);
HIDDEN bool __stream_start_reading(FILE *stream);
/* Makes at least one byte available, or returns false. */
HIDDEN bool __stream_fill(FILE *stream);
HIDDEN size_t __stream_read(FILE *stream, void *target, size_t size);
HIDDEN size_t __stream_write(FILE *stream, const void *source, size_t size);
/* Writes pending output, or gives unread input back to the file. */
HIDDEN int __stream_flush(FILE *stream);
HIDDEN int __stream_unget(FILE *stream, int byte);
HIDDEN int __flush_all_streams(void);
HIDDEN void __streams_after_fork(void);

static inline int stream_get(FILE *stream) {
  return LIKELY(stream->read_position < stream->read_end) || __stream_fill(stream)
             ? *stream->read_position++
             : EOF;
}

static inline void stream_forget_buffer(FILE *stream) {
  stream->read_position = stream->read_end = stream->write_position = stream->write_end = NULL;
  stream->flags &= ~STREAM_ALTERED;
}

static inline FILE *lock_if_threaded(FILE *stream) {
  if (LIKELY(!IS_THREADED)) return NULL;
  flockfile(stream);
  return stream;
}

static inline void unlock_if_locked(FILE **locked) {
  if (UNLIKELY(*locked)) funlockfile(*locked);
}

/* Holds the stream's lock to the end of the enclosing block. */
#define LOCK_STREAM(stream) \
  FILE *locked_stream __attribute__((cleanup(unlock_if_locked))) = lock_if_threaded(stream)
