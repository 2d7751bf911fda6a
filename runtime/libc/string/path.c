/* The last component of a path, and what comes before it. */
#include <string.h>

/* GNU's version, which never changes its argument. */
char *basename(const char *path) {
  const char *slash = strrchr(path, '/');
  return (char *)(slash ? slash + 1 : path);
}

static size_t without_trailing_slashes(const char *path, size_t length) {
  while (length > 1 && path[length - 1] == '/') length--;
  return length;
}

/* POSIX's version, which <libgen.h> selects. */
char *__xpg_basename(char *path) {
  if (!path || !*path) return ".";
  size_t length = without_trailing_slashes(path, strlen(path));
  if (path[length]) path[length] = 0;
  return length == 1 ? path : basename(path);
}

char *dirname(char *path) {
  if (!path) return ".";
  char *slash = memrchr(path, '/', without_trailing_slashes(path, strlen(path)));
  if (!slash) return ".";
  size_t length = without_trailing_slashes(path, slash + 1 - path);
  if (path[length]) path[length] = 0;
  return path;
}
