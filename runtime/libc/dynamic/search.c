/* Finds the file of a library. No system folder is searched: what is there is for another libc. */
#include "dynamic/module.h"
#include "internal/syscall.h"
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>

/* Returns false if the path would be too long. */
static bool append(char path[PATH_MAX], const char *text, size_t length) {
  size_t used = strlen(path);
  if (length >= PATH_MAX - used) return false;
  memcpy(path + used, text, length);
  path[used + length] = 0;
  return true;
}

/* The length of a path up to and including its last slash. */
static size_t folder_length(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? slash + 1 - path : 0;
}

/* So that $ORIGIN keeps its meaning when the program changes its folder. */
static void make_absolute(char path[PATH_MAX]) {
  char whole[PATH_MAX];
  if (path[0] == '/' || KERNEL(getcwd, whole, sizeof whole) < 0) return;
  const char *rest = strncmp(path, "./", 2) == 0 ? path + 2 : path;
  if (append(whole, "/", 1) && append(whole, rest, strlen(rest))) strcpy(path, whole);
}

static size_t origin_token_length(const char *text) {
  if (strncmp(text, "$ORIGIN", 7) == 0) return 7;
  return strncmp(text, "${ORIGIN}", 9) == 0 ? 9 : 0;
}

/* Stores `text` with $ORIGIN replaced by the folder of `owner`. */
static bool expand(char path[PATH_MAX], const char *text, size_t length,
                   const struct module *owner) {
  path[0] = 0;
  for (const char *end = text + length; text < end;) {
    size_t token = origin_token_length(text), folder = folder_length(owner->path);
    /* Anyone can link a set-user-id program into a folder of their own. */
    if (token && (__process.is_secure || folder == 0)) return false;
    if (!(token ? append(path, owner->path, folder - 1) : append(path, text, 1))) return false;
    text += token ? token : 1;
  }
  return true;
}

static int open_path(char path[PATH_MAX]) {
  int file = KERNEL(openat, AT_FDCWD, path, O_RDONLY | O_CLOEXEC);
  if (file >= 0) make_absolute(path);
  return file;
}

struct search {
  const char *name;
  char *path;
  /* The open file, or the most telling error so far. */
  int result;
};

/* `folders` is a list separated by colons, or null. */
static void search_folders(struct search *search, const char *folders, const struct module *owner) {
  while (folders && *folders && search->result < 0) {
    size_t length = strcspn(folders, ":");
    char *path = search->path;
    if (length > 0 && expand(path, folders, length, owner) && append(path, "/", 1) &&
        append(path, search->name, strlen(search->name))) {
      int file = open_path(path);
      if (file >= 0 || file == -EACCES) search->result = file;
    }
    folders += length + (folders[length] == ':');
  }
}

static const char *path_list(const struct module *module, int tag) {
  return module->tags[tag] ? module->strings + module->tags[tag] : NULL;
}

int __library_open(const char *name, const struct module *requester, char path[PATH_MAX]) {
  if (strchr(name, '/'))
    return expand(path, name, strlen(name), requester) ? open_path(path) : -ENOENT;
  struct search search = {name, path, -ENOENT};
  if (!requester->tags[DT_RUNPATH]) {
    for (const struct module *module = requester; module; module = module->requester) {
      search_folders(&search, path_list(module, DT_RPATH), module);
    }
  }
  if (!__process.is_secure) search_folders(&search, getenv("LD_LIBRARY_PATH"), __linker.program);
  search_folders(&search, path_list(requester, DT_RUNPATH), requester);
  search_folders(&search, "$ORIGIN", requester);
  search_folders(&search, "$ORIGIN", __linker.program);
  return search.result;
}

enum { MOST_LINKS = 40 };

void __find_program_path(char path[PATH_MAX], bool is_loaded_by_kernel) {
  long length =
      is_loaded_by_kernel ? KERNEL(readlinkat, AT_FDCWD, "/proc/self/exe", path, PATH_MAX - 1) : 0;
  path[MAX(length, 0)] = 0;
  if (length > 0) return;
  const char *name = (const char *)getauxval(AT_EXECFN);
  append(path, name, strlen(name));
  char target[PATH_MAX];
  for (int count = 0; count < MOST_LINKS; count++) {
    length = KERNEL(readlinkat, AT_FDCWD, path, target, sizeof target);
    if (length <= 0) break;
    path[target[0] == '/' ? 0 : folder_length(path)] = 0;
    append(path, target, length);
  }
  make_absolute(path);
}
