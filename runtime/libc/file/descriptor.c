/* Opening, reading, writing and controlling file descriptors. */
#include "internal/syscall.h"
#include "internal/variadic.h"
#include <fcntl.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <sys/sendfile.h>
#include <sys/uio.h>
#include <unistd.h>

int openat(int folder, const char *path, int flags, ...) {
  return BLOCKING_SYSCALL(openat, folder, path, flags, OPTIONAL_ARGUMENT(flags, mode_t));
}

int open(const char *path, int flags, ...) {
  return BLOCKING_SYSCALL(openat, AT_FDCWD, path, flags, OPTIONAL_ARGUMENT(flags, mode_t));
}

int creat(const char *path, mode_t mode) {
  return open(path, O_WRONLY | O_CREAT | O_TRUNC, mode);
}

int close(int descriptor) {
  return SYSCALL(close, descriptor);
}

int close_range(unsigned first, unsigned last, int flags) {
  return SYSCALL(close_range, first, last, flags);
}

void closefrom(int first) {
  if (close_range(MAX(first, 0), ~0u, 0) == 0) return;
  for (int descriptor = first, limit = getdtablesize(); descriptor < limit; descriptor++)
    close(descriptor);
}

int fcntl(int descriptor, int command, ...) {
  long argument = OPTIONAL_ARGUMENT(command, long);
  bool may_block = command == F_SETLKW || command == F_OFD_SETLKW;
  return may_block ? BLOCKING_SYSCALL(fcntl, descriptor, command, argument)
                   : SYSCALL(fcntl, descriptor, command, argument);
}

int ioctl(int descriptor, unsigned long request, ...) {
  return SYSCALL(ioctl, descriptor, request, OPTIONAL_ARGUMENT(request, void *));
}

ssize_t read(int descriptor, void *buffer, size_t size) {
  return BLOCKING_SYSCALL(read, descriptor, buffer, size);
}

ssize_t write(int descriptor, const void *buffer, size_t size) {
  return BLOCKING_SYSCALL(write, descriptor, buffer, size);
}

ssize_t pread(int descriptor, void *buffer, size_t size, off_t offset) {
  return BLOCKING_SYSCALL(pread64, descriptor, buffer, size, offset);
}

ssize_t pwrite(int descriptor, const void *buffer, size_t size, off_t offset) {
  return BLOCKING_SYSCALL(pwrite64, descriptor, buffer, size, offset);
}

ssize_t readv(int descriptor, const struct iovec *parts, int count) {
  return BLOCKING_SYSCALL(readv, descriptor, parts, count);
}

ssize_t writev(int descriptor, const struct iovec *parts, int count) {
  return BLOCKING_SYSCALL(writev, descriptor, parts, count);
}

ssize_t preadv(int descriptor, const struct iovec *parts, int count, off_t offset) {
  return BLOCKING_SYSCALL(preadv, descriptor, parts, count, offset);
}

ssize_t pwritev(int descriptor, const struct iovec *parts, int count, off_t offset) {
  return BLOCKING_SYSCALL(pwritev, descriptor, parts, count, offset);
}

off_t lseek(int descriptor, off_t offset, int origin) {
  return system_seek(descriptor, offset, origin);
}

ssize_t sendfile(int target, int source, off_t *offset, size_t size) {
  return SYSCALL(sendfile, target, source, offset, size);
}

ssize_t copy_file_range(int source, off_t *source_offset, int target, off_t *target_offset,
                        size_t size, unsigned flags) {
  return SYSCALL(copy_file_range, source, source_offset, target, target_offset, size, flags);
}

ssize_t splice(int source, off_t *source_offset, int target, off_t *target_offset, size_t size,
               unsigned flags) {
  return BLOCKING_SYSCALL(splice, source, source_offset, target, target_offset, size, flags);
}

int pipe2(int ends[2], int flags) {
  return SYSCALL(pipe2, ends, flags);
}

int pipe(int ends[2]) {
  return pipe2(ends, 0);
}

int dup(int descriptor) {
  return SYSCALL(dup, descriptor);
}

int dup3(int source, int target, int flags) {
  return SYSCALL(dup3, source, target, flags);
}

int dup2(int source, int target) {
  return source != target ? dup3(source, target, 0) : fcntl(source, F_GETFD) < 0 ? -1 : target;
}

int fsync(int descriptor) {
  return BLOCKING_SYSCALL(fsync, descriptor);
}

int fdatasync(int descriptor) {
  return BLOCKING_SYSCALL(fdatasync, descriptor);
}

int syncfs(int descriptor) {
  return SYSCALL(syncfs, descriptor);
}

void sync(void) {
  KERNEL(sync);
}

int sync_file_range(int descriptor, off_t offset, off_t size, unsigned flags) {
  return SYSCALL(sync_file_range, descriptor, offset, size, flags);
}

int ftruncate(int descriptor, off_t size) {
  return SYSCALL(ftruncate, descriptor, size);
}

int fallocate(int descriptor, int mode, off_t offset, off_t size) {
  return SYSCALL(fallocate, descriptor, mode, offset, size);
}

int posix_fallocate(int descriptor, off_t offset, off_t size) {
  return -KERNEL(fallocate, descriptor, 0, offset, size);
}

int posix_fadvise(int descriptor, off_t offset, off_t size, int advice) {
  return -KERNEL(fadvise64, descriptor, offset, size, advice);
}

ssize_t readahead(int descriptor, off_t offset, size_t size) {
  return SYSCALL(readahead, descriptor, offset, size);
}

int flock(int descriptor, int operation) {
  return SYSCALL(flock, descriptor, operation);
}

int lockf(int descriptor, int command, off_t size) {
  if (command < F_ULOCK || command > F_TEST) return FAIL(EINVAL);
  struct flock range = {
      .l_type = command == F_ULOCK ? F_UNLCK : F_WRLCK, .l_whence = SEEK_CUR, .l_len = size};
  if (fcntl(descriptor,
            command == F_TEST   ? F_GETLK
            : command == F_LOCK ? F_SETLKW
                                : F_SETLK,
            &range))
    return -1;
  return command == F_TEST && range.l_type != F_UNLCK ? FAIL(EACCES) : 0;
}
