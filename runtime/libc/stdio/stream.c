/* Buffering, locking and the three standard streams. */
#include "stdio/stream.h"
#include "internal/syscall.h"
#include "internal/thread.h"
#include <pthread.h>
#include <string.h>
#include <sys/ioctl.h>
#include <termios.h>

static void unlock_on_cancel(void *cookie) {
  FILE *stream = cookie;
  if (stream->lock_owner == thread_self()) funlockfile(stream);
}

static ssize_t read_descriptor(void *cookie, char *target, size_t size) {
  if (!HAS_THREADS) return SYSCALL(read, ((FILE *)cookie)->descriptor, target, size);
  long result;
  pthread_cleanup_push(unlock_on_cancel, cookie);
  result = BLOCKING_SYSCALL(read, ((FILE *)cookie)->descriptor, target, size);
  pthread_cleanup_pop(false);
  return result;
}

static ssize_t write_descriptor(void *cookie, const char *source, size_t size) {
  return SYSCALL(write, ((FILE *)cookie)->descriptor, source, size);
}

static int seek_descriptor(void *cookie, off_t *offset, int origin) {
  *offset = system_seek(((FILE *)cookie)->descriptor, *offset, origin);
  return *offset < 0 ? -1 : 0;
}

static int close_descriptor(void *cookie) {
  return SYSCALL(close, ((FILE *)cookie)->descriptor);
}

#define DESCRIPTOR_FUNCTIONS {read_descriptor, write_descriptor, seek_descriptor, close_descriptor}
const cookie_io_functions_t __descriptor_functions = DESCRIPTOR_FUNCTIONS;

static unsigned char standard_buffers[3][PUSHBACK_SIZE + BUFSIZ];

#define STANDARD_STREAM(number, mode)                                                    \
  .buffer = standard_buffers[number] + PUSHBACK_SIZE, .capacity = BUFSIZ, .offset = -1,  \
  .flags = STREAM_IS_STATIC | (mode), .descriptor = number, .cookie = &standard[number], \
  .functions = DESCRIPTOR_FUNCTIONS

#ifdef LIBC_IS_GUEST
/* Node turns buffering off, which keeps an add-on's output in order with its own. */
#define OUTPUT_BUFFERING STREAM_UNBUFFERED
#else
#define OUTPUT_BUFFERING STREAM_MAY_BE_TERMINAL
#endif

static FILE standard[3] = {
    {STANDARD_STREAM(0, STREAM_READABLE), .next = &standard[1]},
    {STANDARD_STREAM(1, STREAM_WRITABLE | OUTPUT_BUFFERING), .previous = &standard[0],
     .next = &standard[2]},
    {STANDARD_STREAM(2, STREAM_WRITABLE | STREAM_UNBUFFERED), .previous = &standard[1]},
};

FILE *stdin = &standard[0], *stdout = &standard[1], *stderr = &standard[2];
FILE *__open_streams = standard;
int __open_streams_lock;

NOINLINE int ftrylockfile(FILE *stream) {
  if (stream->lock_owner != thread_self()) {
    if (!compare_and_swap(&stream->lock, 0, 1)) return -1;
    stream->lock_owner = thread_self();
  }
  stream->lock_depth++;
  return 0;
}

void flockfile(FILE *stream) {
  if (ftrylockfile(stream) == 0) return;
  __lock_contended(&stream->lock, NULL, 0);
  stream->lock_owner = thread_self();
  stream->lock_depth = 1;
}

void funlockfile(FILE *stream) {
  if (--stream->lock_depth > 0) return;
  stream->lock_owner = NULL;
  __unlock(&stream->lock);
}

/* The threads that held any locks do not exist in the child. */
void __streams_after_fork(void) {
  for (FILE *stream = __open_streams; stream; stream = stream->next) {
    if (stream->lock_owner == thread_self()) continue;
    stream->lock = stream->lock_depth = 0;
    stream->lock_owner = NULL;
  }
}

static NOINLINE size_t write_through(FILE *stream, const unsigned char *source, size_t size) {
  size_t done = 0;
  stream->offset = -1;
  while (done < size) {
    ssize_t count =
        stream->functions.write(stream->cookie, (const char *)source + done, size - done);
    if (count <= 0) {
      stream->flags |= STREAM_FAILED;
      break;
    }
    done += count;
  }
  return done;
}

static bool drain(FILE *stream) {
  size_t pending = stream->write_position - stream->buffer;
  stream->write_position = stream->buffer;
  return write_through(stream, stream->buffer, pending) == pending;
}

int __stream_flush(FILE *stream) {
  bool succeeded = !stream->write_position || drain(stream);
  off_t distance = stream->read_position - stream->read_end;
  if (distance != 0) {
    int saved_errno = errno;
    bool is_seekable = stream->functions.seek(stream->cookie, &distance, SEEK_CUR) == 0;
    errno = saved_errno;
    /* Input from a pipe or a terminal cannot be given back, so it stays. */
    if (!is_seekable) return 0;
  }
  stream_forget_buffer(stream);
  stream->offset = -1;
  return succeeded ? 0 : EOF;
}

int __flush_all_streams(void) {
  HOLD_LOCK(&__open_streams_lock);
  int result = 0;
  for (FILE *stream = __open_streams; stream; stream = stream->next) {
    if (!stream->write_position) continue;
    LOCK_STREAM(stream);
    result |= __stream_flush(stream);
  }
  return result;
}

static void flush_at_exit(void) {
  __flush_all_streams();
  /* The next process on the same input goes on where this one stopped. Another thread may be
   * waiting for input, lock in hand. */
  if (!HAS_THREADS || ftrylockfile(&standard[0]) == 0) __stream_flush(&standard[0]);
}

static bool check_direction(FILE *stream, enum stream_flag direction) {
  __process.flush_streams = flush_at_exit;
  if (stream->orientation == 0) stream->orientation = -1;
  if (stream->flags & direction) return true;
  stream->flags |= STREAM_FAILED;
  errno = EBADF;
  return false;
}

static bool start_writing(FILE *stream) {
  if (!check_direction(stream, STREAM_WRITABLE)) return false;
  if (stream->read_end) __stream_flush(stream);
  stream_forget_buffer(stream);
  struct termios settings;
  if (stream->flags & STREAM_MAY_BE_TERMINAL &&
      KERNEL(ioctl, stream->descriptor, TCGETS, &settings) == 0) {
    stream->flags |= STREAM_LINE_BUFFERED;
  }
  stream->flags &= ~STREAM_MAY_BE_TERMINAL;
  stream->write_position = stream->write_end = stream->buffer;
  if (!(stream->flags & (STREAM_LINE_BUFFERED | STREAM_UNBUFFERED)))
    stream->write_end += stream->capacity;
  return true;
}

static size_t write_buffered(FILE *stream, const unsigned char *source, size_t size) {
  if (size > stream->capacity - (stream->write_position - stream->buffer)) {
    if (!drain(stream)) return 0;
    if (size >= stream->capacity) return write_through(stream, source, size);
  }
  stream->write_position = mempcpy(stream->write_position, source, size);
  return size;
}

size_t __stream_write(FILE *stream, const void *source, size_t size) {
  const unsigned char *bytes = source;
  if (size == 0 || (!stream->write_position && !start_writing(stream))) return 0;
  if (stream->flags & STREAM_UNBUFFERED) return write_through(stream, bytes, size);
  size_t lines = stream->flags & STREAM_LINE_BUFFERED ? size : 0;
  while (lines > 0 && bytes[lines - 1] != '\n') lines--;
  if (lines > 0 && (write_buffered(stream, bytes, lines) < lines || !drain(stream))) return 0;
  return lines + write_buffered(stream, bytes + lines, size - lines);
}

bool __stream_start_reading(FILE *stream) {
  if (stream->read_end) return true;
  if (!check_direction(stream, STREAM_READABLE)) return false;
  if (stream->write_position && __stream_flush(stream) != 0) return false;
  stream->read_position = stream->read_end = stream->buffer;
  return true;
}

/* Shows a prompt that has no newline, before the program waits for the answer. */
static void flush_prompt(void) {
  if (!(stdout->flags & STREAM_LINE_BUFFERED) || ftrylockfile(stdout) != 0) return;
  if (stdout->write_position) drain(stdout);
  funlockfile(stdout);
}

static size_t read_through(FILE *stream, unsigned char *target, size_t size) {
  if (!__stream_start_reading(stream) || stream->flags & STREAM_AT_END) return 0;
  if (stream == stdin || stream->flags & (STREAM_UNBUFFERED | STREAM_MAY_BE_TERMINAL))
    flush_prompt();
  ssize_t count = stream->functions.read(stream->cookie, (char *)target, size);
  stream->read_position = stream->read_end = stream->buffer;
  stream->flags &= ~STREAM_ALTERED;
  if (count <= 0) {
    stream->flags |= count < 0 ? STREAM_FAILED : STREAM_AT_END;
    return 0;
  }
  if (stream->offset >= 0) stream->offset += count;
  return count;
}

bool __stream_fill(FILE *stream) {
  size_t count = read_through(stream, stream->buffer,
                              stream->flags & STREAM_UNBUFFERED ? 1 : stream->capacity);
  if (count > 0) stream->read_end += count;
  return count > 0;
}

size_t __stream_read(FILE *stream, void *target, size_t size) {
  unsigned char *position = target;
  for (size_t left = size, count; left > 0; position += count, left -= count) {
    bool is_empty = stream->read_position == stream->read_end;
    if (is_empty && (left >= stream->capacity || stream->flags & STREAM_UNBUFFERED)) {
      if (!(count = read_through(stream, position, left))) break;
      continue;
    }
    if (is_empty && !__stream_fill(stream)) break;
    count = MIN(left, (size_t)(stream->read_end - stream->read_position));
    memcpy(position, stream->read_position, count);
    stream->read_position += count;
  }
  return position - (unsigned char *)target;
}

int __stream_unget(FILE *stream, int byte) {
  if (byte == EOF || !__stream_start_reading(stream)) return EOF;
  if (stream->read_position == stream->buffer - PUSHBACK_SIZE) return EOF;
  if (*--stream->read_position != (unsigned char)byte) stream->flags |= STREAM_ALTERED;
  stream->flags &= ~STREAM_AT_END;
  return *stream->read_position = byte;
}
