/* Finding the paths that match a wildcard, one component at a time. */
#include "internal/libc.h"
#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <glob.h>
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct search {
  glob_t *result;
  size_t capacity;
  int flags;
  int (*on_error)(const char *, int);
  char path[PATH_MAX + 1];
};

static int add_path(struct search *search, const char *path) {
  glob_t *result = search->result;
  size_t count = result->gl_offs + result->gl_pathc;
  if (count + 2 > search->capacity) {
    char **paths = realloc(result->gl_pathv, (search->capacity = 2 * count + 8) * sizeof *paths);
    if (!paths) return GLOB_NOSPACE;
    if (!result->gl_pathv) memset(paths, 0, result->gl_offs * sizeof *paths);
    result->gl_pathv = paths;
  }
  result->gl_pathv[count] = result->gl_pathv[count + 1] = NULL;
  if (!path) return 0;
  if (!(result->gl_pathv[count] = strdup(path))) return GLOB_NOSPACE;
  result->gl_pathc++;
  return 0;
}

static int add_if_present(struct search *search, size_t length) {
  struct stat status;
  if (stat(search->path, &status) != 0 && lstat(search->path, &status) != 0) return 0;
  if (search->flags & GLOB_ONLYDIR && !S_ISDIR(status.st_mode)) return 0;
  if (search->flags & GLOB_MARK && S_ISDIR(status.st_mode) && search->path[length - 1] != '/')
    strcpy(search->path + length, "/");
  return add_path(search, search->path);
}

static bool is_escape(const struct search *search, const char *pattern) {
  return *pattern == '\\' && pattern[1] && !(search->flags & GLOB_NOESCAPE);
}

/* Matches `pattern` below the first `length` bytes of the path. PATH_MAX bounds the depth. */
static int expand(struct search *search, size_t length, const char *pattern) {
  const char *component = pattern;
  size_t folder_length = length;
  for (; *pattern && !strchr("*?[", *pattern); pattern++) {
    if (length == PATH_MAX - 1) return 0;
    pattern += is_escape(search, pattern);
    search->path[length++] = *pattern;
    if (*pattern == '/') {
      component = pattern + 1;
      folder_length = length;
    }
  }
  search->path[*pattern ? folder_length : length] = 0;
  if (!*pattern) return add_if_present(search, length);

  const char *rest = strchrnul(pattern, '/'), *folder_path = folder_length ? search->path : ".";
  DIR *folder = opendir(folder_path);
  if (!folder) {
    if (errno == ENOTDIR) return 0;
    return (search->on_error && search->on_error(folder_path, errno)) || search->flags & GLOB_ERR
               ? GLOB_ABORTED
               : 0;
  }
  char *wildcard = strndup(component, rest - component);
  int status = wildcard ? 0 : GLOB_NOSPACE,
      flags = (search->flags & GLOB_PERIOD ? 0 : FNM_PERIOD) |
              (search->flags & GLOB_NOESCAPE ? FNM_NOESCAPE : 0);
  for (struct dirent *entry; status == 0 && (entry = readdir(folder));) {
    if (fnmatch(wildcard, entry->d_name, flags) != 0) continue;
    length = folder_length +
             strlcpy(search->path + folder_length, entry->d_name, PATH_MAX - folder_length);
    if (length < PATH_MAX) status = expand(search, length, rest);
  }
  free(wildcard);
  closedir(folder);
  return status;
}

static int compare_paths(const void *left, const void *right) {
  return strcmp(*(char *const *)left, *(char *const *)right);
}

static int expand_and_sort(struct search *search, const char *pattern) {
  size_t length = 0, first = search->result->gl_pathc;
  if (*pattern == '~' && search->flags & GLOB_TILDE) {
    size_t name_length = strcspn(pattern + 1, "/");
    const char *home = name_length ? NULL : getenv("HOME");
    struct passwd *user = home ? NULL
                          : name_length
                              ? getpwnam(strndupa(pattern + 1, MIN(name_length, LOGIN_NAME_MAX)))
                              : getpwuid(getuid());
    if (user) home = user->pw_dir;
    if (home && strlen(home) < PATH_MAX) {
      length = stpcpy(search->path, home) - search->path;
      pattern += 1 + name_length;
    }
  }
  int status = expand(search, length, pattern);
  glob_t *result = search->result;
  if (!(search->flags & GLOB_NOSORT))
    qsort(result->gl_pathv + result->gl_offs + first, result->gl_pathc - first, sizeof(char *),
          compare_paths);
  return status;
}

/* The ',' or '}' that ends an alternative, or the terminator. */
static const char *end_of_alternative(const struct search *search, const char *pattern) {
  for (int depth = 0; *pattern && (depth > 0 || !strchr(",}", *pattern));
       pattern += 1 + is_escape(search, pattern))
    depth += (*pattern == '{') - (*pattern == '}');
  return pattern;
}

static int expand_braces(struct search *search, const char *pattern) {
  const char *open = pattern, *close;
  while (*open && *open != '{') open += 1 + is_escape(search, open);
  for (close = open; *close && *close != '}';) close = end_of_alternative(search, close + 1);
  if (!*close || !(search->flags & GLOB_BRACE)) return expand_and_sort(search, pattern);
  int status = 0;
  for (const char *start = open + 1, *end; status == 0 && start <= close; start = end + 1) {
    end = end_of_alternative(search, start);
    char *choice;
    if (asprintf(&choice, "%.*s%.*s%s", (int)(open - pattern), pattern, (int)(end - start), start,
                 close + 1) < 0)
      return GLOB_NOSPACE;
    status = expand_braces(search, choice);
    free(choice);
  }
  return status;
}

int glob(const char *pattern, int flags, int (*on_error)(const char *, int), glob_t *result) {
  if (!(flags & GLOB_APPEND))
    *result = (glob_t){.gl_offs = flags & GLOB_DOOFFS ? result->gl_offs : 0};
  result->gl_flags = flags;
  struct search search = {.result = result, .flags = flags, .on_error = on_error};
  size_t earlier_count = result->gl_pathc;
  int status = flags & GLOB_DOOFFS ? add_path(&search, NULL) : 0;
  if (status == 0) status = expand_braces(&search, pattern);
  if (status != 0 || result->gl_pathc > earlier_count) return status;
  return flags & GLOB_NOCHECK || (flags & GLOB_NOMAGIC && !strpbrk(pattern, "*?["))
             ? add_path(&search, pattern)
             : GLOB_NOMATCH;
}

void globfree(glob_t *result) {
  while (result->gl_pathc > 0) free(result->gl_pathv[result->gl_offs + --result->gl_pathc]);
  free(result->gl_pathv);
  result->gl_pathv = NULL;
}
