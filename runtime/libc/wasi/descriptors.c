/* The calls on open descriptors. */
#include "internal/syscall.h"
#include "wasi/imports.h"
#include <fcntl.h>
#include <sys/ioctl.h>

/* In WASI's order. Its last, for a right that the host has not granted, is EACCES here. */
static const unsigned char error_numbers[] = {0,
                                              E2BIG,
                                              EACCES,
                                              EADDRINUSE,
                                              EADDRNOTAVAIL,
                                              EAFNOSUPPORT,
                                              EAGAIN,
                                              EALREADY,
                                              EBADF,
                                              EBADMSG,
                                              EBUSY,
                                              ECANCELED,
                                              ECHILD,
                                              ECONNABORTED,
                                              ECONNREFUSED,
                                              ECONNRESET,
                                              EDEADLK,
                                              EDESTADDRREQ,
                                              EDOM,
                                              EDQUOT,
                                              EEXIST,
                                              EFAULT,
                                              EFBIG,
                                              EHOSTUNREACH,
                                              EIDRM,
                                              EILSEQ,
                                              EINPROGRESS,
                                              EINTR,
                                              EINVAL,
                                              EIO,
                                              EISCONN,
                                              EISDIR,
                                              ELOOP,
                                              EMFILE,
                                              EMLINK,
                                              EMSGSIZE,
                                              EMULTIHOP,
                                              ENAMETOOLONG,
                                              ENETDOWN,
                                              ENETRESET,
                                              ENETUNREACH,
                                              ENFILE,
                                              ENOBUFS,
                                              ENODEV,
                                              ENOENT,
                                              ENOEXEC,
                                              ENOLCK,
                                              ENOLINK,
                                              ENOMEM,
                                              ENOMSG,
                                              ENOPROTOOPT,
                                              ENOSPC,
                                              ENOSYS,
                                              ENOTCONN,
                                              ENOTDIR,
                                              ENOTEMPTY,
                                              ENOTRECOVERABLE,
                                              ENOTSOCK,
                                              ENOTSUP,
                                              ENOTTY,
                                              ENXIO,
                                              EOVERFLOW,
                                              EOWNERDEAD,
                                              EPERM,
                                              EPIPE,
                                              EPROTO,
                                              EPROTONOSUPPORT,
                                              EPROTOTYPE,
                                              ERANGE,
                                              EROFS,
                                              ESPIPE,
                                              ESRCH,
                                              ESTALE,
                                              ETIMEDOUT,
                                              ETXTBSY,
                                              EXDEV,
                                              EACCES};

long __from_wasi(int error) {
  return (unsigned)error < LENGTH_OF(error_numbers) ? -error_numbers[error] : -EIO;
}

/* Hosts say that a right is missing where POSIX says that the descriptor cannot do that. */
static long without_right(long result, int error) {
  return result == -EACCES ? -error : result;
}

long __system_readv(int descriptor, const struct iovec *parts, int count) {
  return without_right(WASI_COUNT(fd_read, descriptor, parts, count), EBADF);
}

long __system_writev(int descriptor, const struct iovec *parts, int count) {
  return without_right(WASI_COUNT(fd_write, descriptor, parts, count), EBADF);
}

long __system_preadv(int descriptor, const struct iovec *parts, int count, off_t offset) {
  if (offset < 0) return -EINVAL;
  return without_right(WASI_COUNT(fd_pread, descriptor, parts, count, offset), EBADF);
}

long __system_pwritev(int descriptor, const struct iovec *parts, int count, off_t offset) {
  if (offset < 0) return -EINVAL;
  return without_right(WASI_COUNT(fd_pwrite, descriptor, parts, count, offset), EBADF);
}

long __system_read(int descriptor, void *buffer, size_t size) {
  return __system_readv(descriptor, &(struct iovec){buffer, size}, 1);
}

long __system_write(int descriptor, const void *buffer, size_t size) {
  return __system_writev(descriptor, &(struct iovec){(void *)buffer, size}, 1);
}

long __system_pread64(int descriptor, void *buffer, size_t size, off_t offset) {
  return __system_preadv(descriptor, &(struct iovec){buffer, size}, 1, offset);
}

long __system_pwrite64(int descriptor, const void *buffer, size_t size, off_t offset) {
  return __system_pwritev(descriptor, &(struct iovec){(void *)buffer, size}, 1, offset);
}

long __system_llseek(int descriptor, off_t offset, off_t *position, int origin) {
  if (origin < SEEK_SET || origin > SEEK_END) return -EINVAL;
  return without_right(WASI(fd_seek, descriptor, offset, origin, position), ESPIPE);
}

long __system_close(int descriptor) {
  return WASI(fd_close, descriptor);
}

long __system_renumber(int from, int to) {
  return WASI(fd_renumber, from, to);
}

static int status_flags(const struct wasi_descriptor *about) {
  bool reads = about->rights & (WASI_MAY_READ | WASI_MAY_LIST);
  int access = !(about->rights & WASI_MAY_WRITE) ? O_RDONLY : reads ? O_RDWR : O_WRONLY;
  return access | (about->flags & WASI_APPEND ? O_APPEND : 0) |
         (about->flags & WASI_NON_BLOCKING ? O_NONBLOCK : 0);
}

long __system_fcntl(int descriptor, int command, long argument) {
  struct wasi_descriptor about;
  long error = WASI(fd_fdstat_get, descriptor, &about);
  if (error) return error;
  switch (command) {
  /* Nothing is ever executed, so no descriptor outlives an exec. */
  case F_GETFD: return FD_CLOEXEC;
  case F_SETFD: return 0;
  case F_GETFL: return status_flags(&about);
  case F_SETFL: {
    int flags = (about.flags & ~(WASI_APPEND | WASI_NON_BLOCKING)) |
                (argument & O_APPEND ? WASI_APPEND : 0) |
                (argument & O_NONBLOCK ? WASI_NON_BLOCKING : 0);
    return flags == about.flags ? 0 : WASI(fd_fdstat_set_flags, descriptor, flags);
  }
  default: return -EINVAL;
  }
}

/* A terminal can be recognised, but has no settings to read or change. */
long __system_ioctl(int descriptor, unsigned long request, void *argument) {
  struct wasi_descriptor about;
  long error = WASI(fd_fdstat_get, descriptor, &about);
  if (error) return error;
  bool is_terminal = about.type == WASI_CHARACTER_DEVICE && !(about.rights & WASI_MAY_SEEK);
  return request == TCGETS && is_terminal ? 0 : -ENOTTY;
}

long __system_fsync(int descriptor) {
  return without_right(WASI(fd_sync, descriptor), EINVAL);
}

long __system_fdatasync(int descriptor) {
  long result = WASI(fd_datasync, descriptor);
  return result == -EACCES ? __system_fsync(descriptor) : result;
}

long __system_ftruncate(int descriptor, off_t size) {
  return size < 0 ? -EINVAL : without_right(WASI(fd_filestat_set_size, descriptor, size), EINVAL);
}

long __system_fallocate(int descriptor, int mode, off_t offset, off_t size) {
  if (offset < 0 || size <= 0) return -EINVAL;
  return mode ? -ENOTSUP : without_right(WASI(fd_allocate, descriptor, offset, size), EBADF);
}

/* Advice may be ignored. */
long __system_fadvise64(int descriptor, off_t offset, off_t size, int advice) {
  return WASI(fd_fdstat_get, descriptor, &(struct wasi_descriptor){0});
}
