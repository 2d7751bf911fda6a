/* What is known about a file: its status, permissions, owner, times and extended attributes. */
#include "internal/syscall.h"
#include <fcntl.h>
#include <limits.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <sys/statvfs.h>
#include <sys/time.h>
#include <sys/xattr.h>
#include <unistd.h>
#include <utime.h>

int fstatat(int folder, const char *path, struct stat *status, int flags) {
  return SYSCALL(newfstatat, folder, path, status, flags);
}

int stat(const char *path, struct stat *status) {
  return fstatat(AT_FDCWD, path, status, 0);
}

int lstat(const char *path, struct stat *status) {
  return fstatat(AT_FDCWD, path, status, AT_SYMLINK_NOFOLLOW);
}

int fstat(int descriptor, struct stat *status) {
  return SYSCALL(fstat, descriptor, status);
}

int faccessat(int folder, const char *path, int mode, int flags) {
  if (!__process.is_secure && getuid() == geteuid() && getgid() == getegid()) flags &= ~AT_EACCESS;
  return flags ? SYSCALL(faccessat2, folder, path, mode, flags)
               : SYSCALL(faccessat, folder, path, mode);
}

int access(const char *path, int mode) {
  return SYSCALL(faccessat, AT_FDCWD, path, mode);
}

int eaccess(const char *path, int mode) {
  return faccessat(AT_FDCWD, path, mode, AT_EACCESS);
}

ALIAS(euidaccess, eaccess);

int fchmodat(int folder, const char *path, mode_t mode, int flags) {
  struct stat status;
  if (flags && fstatat(folder, path, &status, flags) != 0) return -1;
  return flags && S_ISLNK(status.st_mode) ? FAIL(ENOTSUP) : SYSCALL(fchmodat, folder, path, mode);
}

int chmod(const char *path, mode_t mode) {
  return fchmodat(AT_FDCWD, path, mode, 0);
}

int lchmod(const char *path, mode_t mode) {
  return fchmodat(AT_FDCWD, path, mode, AT_SYMLINK_NOFOLLOW);
}

int fchmod(int descriptor, mode_t mode) {
  return SYSCALL(fchmod, descriptor, mode);
}

mode_t umask(mode_t mask) {
  return KERNEL(umask, mask);
}

int fchownat(int folder, const char *path, uid_t user, gid_t group, int flags) {
  return SYSCALL(fchownat, folder, path, user, group, flags);
}

int chown(const char *path, uid_t user, gid_t group) {
  return fchownat(AT_FDCWD, path, user, group, 0);
}

int lchown(const char *path, uid_t user, gid_t group) {
  return fchownat(AT_FDCWD, path, user, group, AT_SYMLINK_NOFOLLOW);
}

int fchown(int descriptor, uid_t user, gid_t group) {
  return SYSCALL(fchown, descriptor, user, group);
}

int truncate(const char *path, off_t size) {
  return SYSCALL(truncate, path, size);
}

int utimensat(int folder, const char *path, const struct timespec times[2], int flags) {
  return SYSCALL(utimensat, folder, path, times, flags);
}

int futimens(int descriptor, const struct timespec times[2]) {
  return utimensat(descriptor, NULL, times, 0);
}

static int set_times(int folder, const char *path, const struct timeval *times, int flags) {
  struct timespec precise[2];
  for (int index = 0; times && index < 2; index++)
    precise[index] = (struct timespec){times[index].tv_sec, times[index].tv_usec * 1000};
  return utimensat(folder, path, times ? precise : NULL, flags);
}

int utimes(const char *path, const struct timeval times[2]) {
  return set_times(AT_FDCWD, path, times, 0);
}

int lutimes(const char *path, const struct timeval times[2]) {
  return set_times(AT_FDCWD, path, times, AT_SYMLINK_NOFOLLOW);
}

int futimes(int descriptor, const struct timeval times[2]) {
  return set_times(descriptor, NULL, times, 0);
}

int utime(const char *path, const struct utimbuf *times) {
  return utimes(path, times ? (struct timeval[]){{times->actime, 0}, {times->modtime, 0}} : NULL);
}

int statfs(const char *path, struct statfs *status) {
  return SYSCALL(statfs, path, status);
}

int fstatfs(int descriptor, struct statfs *status) {
  return SYSCALL(fstatfs, descriptor, status);
}

static int convert_file_system(const struct statfs *from, struct statvfs *to) {
  enum { FLAGS_ARE_VALID = 32 };

  *to = (struct statvfs){.f_bsize = from->f_bsize,
                         .f_frsize = from->f_frsize ? from->f_frsize : from->f_bsize,
                         .f_blocks = from->f_blocks,
                         .f_bfree = from->f_bfree,
                         .f_bavail = from->f_bavail,
                         .f_files = from->f_files,
                         .f_ffree = from->f_ffree,
                         .f_favail = from->f_ffree,
                         .f_fsid = (unsigned)from->f_fsid.__val[0] | (uint64_t)from->f_fsid.__val[1]
                                                                         << 32,
                         .f_flag = from->f_flags & ~FLAGS_ARE_VALID,
                         .f_namemax = from->f_namelen};
  return 0;
}

int statvfs(const char *path, struct statvfs *result) {
  struct statfs status;
  return statfs(path, &status) ? -1 : convert_file_system(&status, result);
}

int fstatvfs(int descriptor, struct statvfs *result) {
  struct statfs status;
  return fstatfs(descriptor, &status) ? -1 : convert_file_system(&status, result);
}

static long limit_of(const struct statfs *status, int name) {
  switch (name) {
  case _PC_LINK_MAX: return 127;
  case _PC_MAX_CANON: return MAX_CANON;
  case _PC_MAX_INPUT: return MAX_INPUT;
  case _PC_NAME_MAX: return status->f_namelen;
  case _PC_PATH_MAX: return PATH_MAX;
  case _PC_PIPE_BUF: return PIPE_BUF;
  case _PC_NO_TRUNC: return 1;
  case _PC_VDISABLE: return _POSIX_VDISABLE;
  default: return FAIL(EINVAL);
  }
}

long pathconf(const char *path, int name) {
  struct statfs status;
  return statfs(path, &status) ? -1 : limit_of(&status, name);
}

long fpathconf(int descriptor, int name) {
  struct statfs status;
  return fstatfs(descriptor, &status) ? -1 : limit_of(&status, name);
}

ssize_t getxattr(const char *path, const char *name, void *value, size_t size) {
  return SYSCALL(getxattr, path, name, value, size);
}

ssize_t lgetxattr(const char *path, const char *name, void *value, size_t size) {
  return SYSCALL(lgetxattr, path, name, value, size);
}

ssize_t fgetxattr(int descriptor, const char *name, void *value, size_t size) {
  return SYSCALL(fgetxattr, descriptor, name, value, size);
}

int setxattr(const char *path, const char *name, const void *value, size_t size, int flags) {
  return SYSCALL(setxattr, path, name, value, size, flags);
}

int lsetxattr(const char *path, const char *name, const void *value, size_t size, int flags) {
  return SYSCALL(lsetxattr, path, name, value, size, flags);
}

int fsetxattr(int descriptor, const char *name, const void *value, size_t size, int flags) {
  return SYSCALL(fsetxattr, descriptor, name, value, size, flags);
}

ssize_t listxattr(const char *path, char *names, size_t size) {
  return SYSCALL(listxattr, path, names, size);
}

ssize_t llistxattr(const char *path, char *names, size_t size) {
  return SYSCALL(llistxattr, path, names, size);
}

ssize_t flistxattr(int descriptor, char *names, size_t size) {
  return SYSCALL(flistxattr, descriptor, names, size);
}

int removexattr(const char *path, const char *name) {
  return SYSCALL(removexattr, path, name);
}

int lremovexattr(const char *path, const char *name) {
  return SYSCALL(lremovexattr, path, name);
}

int fremovexattr(int descriptor, const char *name) {
  return SYSCALL(fremovexattr, descriptor, name);
}
