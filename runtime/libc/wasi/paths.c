/* See paths.h. An absolute path here has no "." or ".." and no slash at its end, so the root is "".
 */
#include "wasi/paths.h"
#include "internal/syscall.h"
#include "wasi/imports.h"
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FIRST_PREOPEN = 3 };

struct folder {
  struct folder *next;
  int descriptor;
  char path[];
};

static struct folder *granted, *opened;
static char current[PATH_MAX];

/* Follows `path` from the absolute path in `result`. Returns false if it gets too long. */
static bool walk(char *result, const char *path) {
  size_t length = *path == '/' ? 0 : strlen(result);
  for (size_t size; *(path += strspn(path, "/")); path += size) {
    size = strchrnul(path, '/') - path;
    if (size == 2 && path[0] == '.' && path[1] == '.') {
      while (length > 0 && result[--length] != '/') continue;
    } else if (size > 1 || path[0] != '.') {
      if (length + size + 2 >= PATH_MAX) return false;
      result[length] = '/';
      memcpy(result + length + 1, path, size);
      length += size + 1;
    }
  }
  result[length] = 0;
  return true;
}

static bool add_folder(struct folder **list, int descriptor, const char *path) {
  struct folder *folder = malloc(sizeof *folder + strlen(path) + 1);
  if (!folder) return false;
  *folder = (struct folder){*list, descriptor};
  strcpy(folder->path, path);
  *list = folder;
  return true;
}

/* Returns false after the last one. */
static bool read_preopen(int descriptor, char name[PATH_MAX]) {
  struct wasi_preopen about;
  if (__wasi_fd_prestat_get(descriptor, &about) != 0) return false;
  size_t length = MIN(about.name_length, PATH_MAX - 1);
  name[length] = 0;
  return __wasi_fd_prestat_dir_name(descriptor, name, length) == 0;
}

/* The program starts in $PWD if it can get there, and otherwise at the root. */
static void find_granted_folders(void) {
  static bool is_done;
  if (is_done) return;
  is_done = true;
  char name[PATH_MAX], path[PATH_MAX];
  const char *start = getenv("PWD");
  if (!start || *start != '/' || !walk(current, start)) *current = 0;
  for (int descriptor = FIRST_PREOPEN; read_preopen(descriptor, name); descriptor++) {
    if (walk(strcpy(path, current), name) && !add_folder(&granted, descriptor, path))
      __die("no memory for the names of the host's folders");
  }
  if (*current && __system_faccessat(AT_FDCWD, ".", X_OK) != 0) *current = 0;
}

static bool contains(const char *folder, const char *path) {
  size_t length = strlen(folder);
  return strncmp(folder, path, length) == 0 && (path[length] == '/' || path[length] == 0);
}

static long path_of(int descriptor, char *result) {
  find_granted_folders();
  if (descriptor == AT_FDCWD) return strcpy(result, current), 0;
  struct wasi_descriptor about;
  long error = WASI(fd_fdstat_get, descriptor, &about);
  if (error || about.type != WASI_FOLDER) return error ?: -ENOTDIR;
  for (int pass = 0; pass < 2; pass++) {
    for (struct folder *folder = pass ? granted : opened; folder; folder = folder->next) {
      if (folder->descriptor == descriptor) return strcpy(result, folder->path), 0;
    }
  }
  return -EBADF;
}

/* Whether the path ends in a way that only a folder's may. */
static bool names_a_folder(const char *path) {
  const char *last = strrchr(path, '/');
  return last && (last[1] == 0 || strcmp(last, "/.") == 0 || strcmp(last, "/..") == 0);
}

long __locate(struct place *place, int start, const char *path) {
  place->is_ancestor = false;
  if (!*path) return -ENOENT;
  long error = path_of(*path == '/' ? AT_FDCWD : start, place->absolute);
  if (error) return error;
  if (!walk(place->absolute, path)) return -ENAMETOOLONG;

  const struct folder *best = NULL;
  bool is_ancestor = false;
  for (const struct folder *folder = granted; folder; folder = folder->next) {
    is_ancestor |= contains(place->absolute, folder->path);
    if (contains(folder->path, place->absolute) && (!best || contains(best->path, folder->path)))
      best = folder;
  }
  if (!best) {
    place->is_ancestor = is_ancestor;
    return -ENOENT;
  }
  char *rest = place->absolute + strlen(best->path);
  place->folder = best->descriptor;
  place->path = !*rest ? "." : names_a_folder(path) ? strcat(rest + 1, "/") : rest + 1;
  place->length = strlen(place->path);
  return 0;
}

/* An entry stays until its descriptor is another folder's, so that close needs to know nothing. */
long __remember_folder(int descriptor, const char *absolute) {
  for (struct folder **link = &opened, *folder; (folder = *link); link = &folder->next) {
    if (folder->descriptor != descriptor) continue;
    *link = folder->next;
    free(folder);
    break;
  }
  char path[PATH_MAX] = "";
  walk(path, absolute);
  return add_folder(&opened, descriptor, path) ? 0 : -ENOMEM;
}

long __system_chdir(const char *path) {
  struct stat status;
  long error = __system_newfstatat(AT_FDCWD, path, &status, 0);
  if (error || !S_ISDIR(status.st_mode)) return error ?: -ENOTDIR;
  /* Without links in it, ".." leads where it does on the host. */
  char real[PATH_MAX];
  int saved_errno = errno;
  walk(current, realpath(path, real) ?: path);
  errno = saved_errno;
  return 0;
}

long __system_fchdir(int descriptor) {
  char path[PATH_MAX];
  return path_of(descriptor, path) ?: __system_chdir(*path ? path : "/");
}

long __system_getcwd(char *result, size_t size) {
  find_granted_folders();
  size_t length = strlcpy(result, *current ? current : "/", size);
  return length < size ? (long)length + 1 : -ERANGE;
}
