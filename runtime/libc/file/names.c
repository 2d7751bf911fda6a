/* Creating, removing and resolving names in the file system. */
#include "internal/syscall.h"
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

int mkdirat(int folder, const char *path, mode_t mode) {
  return SYSCALL(mkdirat, folder, path, mode);
}

int mkdir(const char *path, mode_t mode) {
  return mkdirat(AT_FDCWD, path, mode);
}

int mknodat(int folder, const char *path, mode_t mode, dev_t device) {
  return SYSCALL(mknodat, folder, path, mode, device);
}

int mknod(const char *path, mode_t mode, dev_t device) {
  return mknodat(AT_FDCWD, path, mode, device);
}

int mkfifoat(int folder, const char *path, mode_t mode) {
  return mknodat(folder, path, mode | S_IFIFO, 0);
}

int mkfifo(const char *path, mode_t mode) {
  return mkfifoat(AT_FDCWD, path, mode);
}

int linkat(int folder, const char *path, int new_folder, const char *new_path, int flags) {
  return SYSCALL(linkat, folder, path, new_folder, new_path, flags);
}

int link(const char *path, const char *new_path) {
  return linkat(AT_FDCWD, path, AT_FDCWD, new_path, 0);
}

int symlinkat(const char *target, int folder, const char *path) {
  return SYSCALL(symlinkat, target, folder, path);
}

int symlink(const char *target, const char *path) {
  return symlinkat(target, AT_FDCWD, path);
}

ssize_t readlinkat(int folder, const char *path, char *target, size_t size) {
  return SYSCALL(readlinkat, folder, path, target, size);
}

ssize_t readlink(const char *path, char *target, size_t size) {
  return readlinkat(AT_FDCWD, path, target, size);
}

int unlinkat(int folder, const char *path, int flags) {
  return SYSCALL(unlinkat, folder, path, flags);
}

int unlink(const char *path) {
  return unlinkat(AT_FDCWD, path, 0);
}

int rmdir(const char *path) {
  return unlinkat(AT_FDCWD, path, AT_REMOVEDIR);
}

int remove(const char *path) {
  long result = KERNEL(unlinkat, AT_FDCWD, path, 0);
  return result == -EISDIR ? rmdir(path) : __syscall_result(result);
}

int renameat2(int folder, const char *path, int new_folder, const char *new_path, unsigned flags) {
  return SYSCALL(renameat2, folder, path, new_folder, new_path, flags);
}

int renameat(int folder, const char *path, int new_folder, const char *new_path) {
  return renameat2(folder, path, new_folder, new_path, 0);
}

int rename(const char *path, const char *new_path) {
  return renameat(AT_FDCWD, path, AT_FDCWD, new_path);
}

int chdir(const char *path) {
  return SYSCALL(chdir, path);
}

int fchdir(int descriptor) {
  return SYSCALL(fchdir, descriptor);
}

int chroot(const char *path) {
  return SYSCALL(chroot, path);
}

char *getcwd(char *result, size_t size) {
  if (result && size == 0) return FAIL_NULL(EINVAL);
  char path[PATH_MAX];
  long length = SYSCALL(getcwd, path, sizeof path);
  if (length < 0) return NULL;
  /* A folder outside the process's root has no path. */
  if (path[0] != '/') return FAIL_NULL(ENOENT);
  if (size > 0 && (size_t)length > size) return FAIL_NULL(ERANGE);
  if (!result) result = malloc(size ? size : (size_t)length);
  return result ? strcpy(result, path) : NULL;
}

char *get_current_dir_name(void) {
  return getcwd(NULL, 0);
}

/* `resolved` holds no links; "" is the root. What is left to resolve ends at the end of `pending`,
 * so that a link's target can be put in front of it. */
static int resolve(const char *path, char *resolved) {
  enum { LINK_LIMIT = 40 };

  char pending[2 * PATH_MAX];
  if (strlen(path) >= PATH_MAX) return FAIL(ENAMETOOLONG);
  char *rest = strcpy(pending + sizeof pending - strlen(path) - 1, path);
  *resolved = 0;
  if (*path != '/' && !getcwd(resolved, PATH_MAX)) return -1;
  size_t length = strcmp(resolved, "/") == 0 ? 0 : strlen(resolved);
  for (int links = 0; *rest;) {
    rest += strspn(rest, "/");
    const char *name = rest;
    rest = strchrnul(rest, '/');
    size_t size = rest - name;
    if (length + size + 1 >= PATH_MAX) return FAIL(ENAMETOOLONG);
    resolved[length] = '/';
    *(char *)mempcpy(resolved + length + 1, name, size) = 0;
    /* This also checks that the name exists, and that what precedes it is a folder. */
    long target_size = KERNEL(readlinkat, AT_FDCWD, resolved, pending, rest - pending);
    if (target_size >= 0) {
      if (++links > LINK_LIMIT) return FAIL(ELOOP);
      if (target_size == rest - pending) return FAIL(ENAMETOOLONG);
      rest = memmove(rest - target_size, pending, target_size);
      if (*rest == '/') length = 0;
    } else if (target_size != -EINVAL) {
      return FAIL(-target_size);
    } else if (size == 2 && name[0] == '.' && name[1] == '.') {
      while (length > 0 && resolved[--length] != '/') continue;
    } else if (size > 1 || (size == 1 && name[0] != '.')) {
      length += size + 1;
    }
  }
  strcpy(resolved + length, length ? "" : "/");
  return 0;
}

char *realpath(const char *path, char *result) {
  if (!path || !*path) return FAIL_NULL(path ? ENOENT : EINVAL);
  char resolved[PATH_MAX];
  if (resolve(path, result ? result : resolved) != 0) return NULL;
  return result ? result : strdup(resolved);
}

char *canonicalize_file_name(const char *path) {
  return realpath(path, NULL);
}

enum temporary_kind { TEMPORARY_FILE, TEMPORARY_FOLDER, TEMPORARY_NAME };

/* Replaces the six X's before the suffix until the name is new. */
static int make_temporary(char *pattern, int suffix_length, enum temporary_kind kind, int flags) {
  static const char alphabet[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
  size_t length = strlen(pattern);
  if (suffix_length < 0 || length < suffix_length + (size_t)6) return FAIL(EINVAL);
  char *variable = pattern + length - suffix_length - 6;
  if (memcmp(variable, "XXXXXX", 6) != 0) return FAIL(EINVAL);
  for (int attempt = 0; attempt < TMP_MAX; attempt++) {
    arc4random_buf(variable, 6);
    for (int index = 0; index < 6; index++)
      variable[index] = alphabet[(unsigned char)variable[index] % (sizeof alphabet - 1)];
    long result;
    if (kind == TEMPORARY_FILE) {
      result =
          KERNEL(openat, AT_FDCWD, pattern, (flags & ~O_ACCMODE) | O_RDWR | O_CREAT | O_EXCL, 0600);
    } else if (kind == TEMPORARY_FOLDER) {
      result = KERNEL(mkdirat, AT_FDCWD, pattern, 0700);
    } else {
      result = KERNEL(newfstatat, AT_FDCWD, pattern, &(struct stat){0}, AT_SYMLINK_NOFOLLOW);
      result = result == 0 ? -EEXIST : result == -ENOENT ? 0 : result;
    }
    if (result != -EEXIST) return __syscall_result(result);
  }
  return FAIL(EEXIST);
}

int mkostemps(char *pattern, int suffix_length, int flags) {
  return make_temporary(pattern, suffix_length, TEMPORARY_FILE, flags);
}

int mkostemp(char *pattern, int flags) {
  return mkostemps(pattern, 0, flags);
}

int mkstemps(char *pattern, int suffix_length) {
  return mkostemps(pattern, suffix_length, 0);
}

int mkstemp(char *pattern) {
  return mkostemps(pattern, 0, 0);
}

char *mkdtemp(char *pattern) {
  return make_temporary(pattern, 0, TEMPORARY_FOLDER, 0) ? NULL : pattern;
}

char *mktemp(char *pattern) {
  if (make_temporary(pattern, 0, TEMPORARY_NAME, 0)) *pattern = 0;
  return pattern;
}

static const char *temporary_pattern(void) {
#ifdef __wasi__
  /* Few hosts grant that folder. */
  if (KERNEL(faccessat, AT_FDCWD, P_tmpdir, W_OK) != 0) return "./fileXXXXXX";
#endif
  return P_tmpdir "/fileXXXXXX";
}

char *tmpnam(char *result) {
  static char shared[L_tmpnam];
  result = mktemp(strcpy(result ? result : shared, temporary_pattern()));
  return *result ? result : NULL;
}

char *tempnam(const char *folder, const char *prefix) {
  const char *preferred = secure_getenv("TMPDIR");
  char *pattern;
  if (asprintf(&pattern, "%s/%.5sXXXXXX",
               preferred ? preferred
               : folder  ? folder
                         : P_tmpdir,
               prefix ? prefix : "file") < 0)
    return NULL;
  if (*mktemp(pattern)) return pattern;
  free(pattern);
  return NULL;
}

FILE *tmpfile(void) {
  char pattern[L_tmpnam];
  int descriptor = mkstemp(strcpy(pattern, temporary_pattern()));
  if (descriptor < 0) return NULL;
  unlink(pattern);
  FILE *stream = fdopen(descriptor, "w+");
  if (!stream) KERNEL(close, descriptor);
  return stream;
}
