/* The calls on names and on what is known about files. WASI has no owners and no permissions, so
 * every file seems to be the user's, and changing either does nothing, as on a FAT volume. */
#include "internal/syscall.h"
#include "wasi/imports.h"
#include "wasi/paths.h"
#include <dirent.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { NANOSECONDS = 1000000000, BLOCK_SIZE = 4096, ENTRY_BUFFER_SIZE = 8192 };

static const unsigned short modes[] = {
    [WASI_UNKNOWN] = S_IFIFO | 0600,          [WASI_BLOCK_DEVICE] = S_IFBLK | 0600,
    [WASI_CHARACTER_DEVICE] = S_IFCHR | 0600, [WASI_FOLDER] = S_IFDIR | 0755,
    [WASI_REGULAR_FILE] = S_IFREG | 0644,     [WASI_DATAGRAM_SOCKET] = S_IFSOCK | 0600,
    [WASI_STREAM_SOCKET] = S_IFSOCK | 0600,   [WASI_LINK] = S_IFLNK | 0777,
};

static mode_t mode_of(unsigned type) {
  return modes[type < LENGTH_OF(modes) ? type : WASI_UNKNOWN];
}

static int lookup_for(int flags) {
  return flags & AT_SYMLINK_NOFOLLOW ? 0 : WASI_FOLLOW_LINKS;
}

static uint64_t rights_for(int flags) {
  uint64_t reading = WASI_MAY_READ | WASI_MAY_LIST;
  uint64_t writing = WASI_MAY_WRITE | WASI_MAY_SYNC_DATA | WASI_MAY_ALLOCATE | WASI_MAY_RESIZE;
  int access = flags & O_ACCMODE;
  return ~(access == O_RDONLY ? writing : access == O_WRONLY ? reading : 0);
}

long __system_openat(int folder, const char *path, int flags, mode_t mode) {
  if ((flags & O_TMPFILE) == O_TMPFILE) return -ENOTSUP;
  struct place place;
  struct wasi_descriptor about;
  long error = __locate(&place, folder, path) ?: WASI(fd_fdstat_get, place.folder, &about);
  if (error) return place.is_ancestor ? -EACCES : error;
  int how = (flags & O_CREAT ? WASI_CREATE : 0) | (flags & O_DIRECTORY ? WASI_MUST_BE_FOLDER : 0) |
            (flags & O_EXCL ? WASI_EXCLUSIVE : 0) | (flags & O_TRUNC ? WASI_TRUNCATE : 0);
  int status = (flags & O_APPEND ? WASI_APPEND : 0) | (flags & O_NONBLOCK ? WASI_NON_BLOCKING : 0) |
               ((flags & O_SYNC) == O_SYNC ? WASI_SYNC
                : flags & O_DSYNC          ? WASI_SYNC_DATA
                                           : 0);
  bool follows = !(flags & O_NOFOLLOW) && (flags & (O_CREAT | O_EXCL)) != (O_CREAT | O_EXCL);
  int descriptor;
  error =
      WASI(path_open, place.folder, follows ? WASI_FOLLOW_LINKS : 0, place.path, place.length, how,
           rights_for(flags) & about.inherited_rights, about.inherited_rights, status, &descriptor);
  if (error) return error;
  bool is_folder = (flags & O_ACCMODE) == O_RDONLY &&
                   __wasi_fd_fdstat_get(descriptor, &about) == 0 && about.type == WASI_FOLDER;
  if (is_folder && (error = __remember_folder(descriptor, place.absolute)))
    __wasi_fd_close(descriptor);
  return error ?: descriptor;
}

static struct timespec from_nanoseconds(uint64_t time) {
  return (struct timespec){time / NANOSECONDS, time % NANOSECONDS};
}

static long describe(const struct wasi_file *file, struct stat *status) {
  *status = (struct stat){
      .st_dev = file->device,
      .st_ino = file->inode,
      .st_mode = mode_of(file->type),
      .st_nlink = file->links,
      .st_uid = WASI_USER_ID,
      .st_gid = WASI_USER_ID,
      .st_size = file->size,
      .st_blksize = BLOCK_SIZE,
      .st_blocks = (file->size + 511) / 512,
      .st_atim = from_nanoseconds(file->accessed),
      .st_mtim = from_nanoseconds(file->modified),
      .st_ctim = from_nanoseconds(file->changed),
  };
  return 0;
}

long __system_fstat(int descriptor, struct stat *status) {
  struct wasi_file file;
  return WASI(fd_filestat_get, descriptor, &file) ?: describe(&file, status);
}

long __system_newfstatat(int folder, const char *path, struct stat *status, int flags) {
  if (!*path && flags & AT_EMPTY_PATH) return __system_fstat(folder, status);
  struct place place;
  struct wasi_file file = {.inode = 1, .type = WASI_FOLDER, .links = 1};
  long error = __locate(&place, folder, path)
                   ?: WASI(path_filestat_get, place.folder, lookup_for(flags), place.path,
                           place.length, &file);
  if (place.is_ancestor) file.inode += strlen(place.absolute);
  return error && !place.is_ancestor ? error : describe(&file, status);
}

long __system_faccessat2(int folder, const char *path, int mode, int flags) {
  struct stat status;
  long error = __system_newfstatat(folder, path, &status, flags);
  if (error) return error;
  /* Of a folder that is only on the way to a granted one, nothing can be listed or changed. */
  struct place place;
  if (__locate(&place, folder, path) && place.is_ancestor && mode & (R_OK | W_OK)) return -EACCES;
  return mode & X_OK && !S_ISDIR(status.st_mode) ? -EACCES : 0;
}

long __system_faccessat(int folder, const char *path, int mode) {
  return __system_faccessat2(folder, path, mode, 0);
}

long __system_fchmod(int descriptor, mode_t mode) {
  return __system_fstat(descriptor, &(struct stat){0});
}

long __system_fchmodat(int folder, const char *path, mode_t mode) {
  return __system_faccessat(folder, path, F_OK);
}

long __system_fchown(int descriptor, uid_t user, gid_t group) {
  return __system_fchmod(descriptor, 0);
}

long __system_fchownat(int folder, const char *path, uid_t user, gid_t group, int flags) {
  return __system_faccessat2(folder, path, F_OK, flags);
}

long __system_umask(mode_t mask) {
  static mode_t current = 022;
  mode_t previous = current;
  current = mask & 0777;
  return previous;
}

long __system_truncate(const char *path, off_t size) {
  long descriptor = __system_openat(AT_FDCWD, path, O_WRONLY, 0);
  if (descriptor < 0) return descriptor;
  long result = __system_ftruncate(descriptor, size);
  __wasi_fd_close(descriptor);
  return result;
}

long __system_utimensat(int folder, const char *path, const struct timespec *times, int flags) {
  uint64_t values[2] = {0};
  int how = 0;
  for (int index = 0; index < 2; index++) {
    long fraction = times ? times[index].tv_nsec : UTIME_NOW;
    if (fraction == UTIME_OMIT) continue;
    how |= (fraction == UTIME_NOW ? WASI_SET_TIME_TO_NOW : WASI_SET_TIME) << 2 * index;
    if (fraction == UTIME_NOW) continue;
    if (fraction < 0 || fraction >= NANOSECONDS || times[index].tv_sec < 0) return -EINVAL;
    values[index] = (uint64_t)times[index].tv_sec * NANOSECONDS + fraction;
  }
  if (!path) return WASI(fd_filestat_set_times, folder, values[0], values[1], how);
  struct place place;
  return __locate(&place, folder, path)
             ?: WASI(path_filestat_set_times, place.folder, lookup_for(flags), place.path,
                     place.length, values[0], values[1], how);
}

long __system_mkdirat(int folder, const char *path, mode_t mode) {
  struct place place;
  long error = __locate(&place, folder, path);
  return place.is_ancestor ? -EEXIST : error ?: WASI(path_create_directory, AT(place));
}

long __system_unlinkat(int folder, const char *path, int flags) {
  struct place place;
  long error = __locate(&place, folder, path);
  if (error || flags & AT_REMOVEDIR) return error ?: WASI(path_remove_directory, AT(place));
  error = WASI(path_unlink_file, AT(place));
  /* Hosts other than Linux do not say why they refuse a folder. */
  struct stat status;
  bool is_folder = error == -EPERM &&
                   __system_newfstatat(folder, path, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
                   S_ISDIR(status.st_mode);
  return is_folder ? -EISDIR : error;
}

long __system_linkat(int folder, const char *path, int new_folder, const char *new_path,
                     int flags) {
  struct place from, to;
  long error = __locate(&from, folder, path) ?: __locate(&to, new_folder, new_path);
  int lookup = flags & AT_SYMLINK_FOLLOW ? WASI_FOLLOW_LINKS : 0;
  return error ?: WASI(path_link, from.folder, lookup, from.path, from.length, AT(to));
}

long __system_symlinkat(const char *target, int folder, const char *path) {
  struct place place;
  return __locate(&place, folder, path) ?: WASI(path_symlink, target, strlen(target), AT(place));
}

/* Some hosts refuse a buffer that is too small, and some count a terminator. */
long __system_readlinkat(int folder, const char *path, char *target, size_t size) {
  struct place place;
  char whole[PATH_MAX];
  long length =
      __locate(&place, folder, path) ?: WASI_COUNT(path_readlink, AT(place), whole, sizeof whole);
  if (length < 0) return place.is_ancestor ? -EINVAL : length;
  size = strnlen(whole, MIN((size_t)length, size));
  memcpy(target, whole, size);
  return size;
}

long __system_renameat2(int folder, const char *path, int new_folder, const char *new_path,
                        unsigned flags) {
  if (flags) return -EINVAL;
  struct place from, to;
  long error = __locate(&from, folder, path) ?: __locate(&to, new_folder, new_path);
  return error ?: WASI(path_rename, AT(from), AT(to));
}

long __system_getdents64(int descriptor, char *records, size_t capacity, off_t location) {
  char entries[ENTRY_BUFFER_SIZE];
  /* A record is less than twice the size of its entry. */
  long size =
      WASI_COUNT(fd_readdir, descriptor, entries, MIN(sizeof entries, capacity / 2), location);
  if (size < 0) return size;
  char *end = records;
  struct wasi_entry entry;
  for (size_t at = 0; at + sizeof entry <= (size_t)size; at += sizeof entry + entry.name_length) {
    memcpy(&entry, entries + at, sizeof entry);
    /* The host fills the buffer, even with a part of an entry. */
    if (at + sizeof entry + entry.name_length > (size_t)size) break;
    struct dirent *record = (struct dirent *)end;
    record->d_ino = entry.inode;
    record->d_off = entry.next;
    record->d_type = entry.type == WASI_UNKNOWN ? DT_UNKNOWN : IFTODT(mode_of(entry.type));
    char *name = end + offsetof(struct dirent, d_name);
    *(char *)mempcpy(name, entries + at + sizeof entry, entry.name_length) = 0;
    record->d_reclen = align_up(name + entry.name_length + 1 - end, _Alignof(struct dirent));
    end += record->d_reclen;
  }
  return end - records;
}
