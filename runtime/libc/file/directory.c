/* Reading folders, and walking trees of them. */
#include "internal/syscall.h"
#include <dirent.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { ENTRIES_SIZE = 32000 };

struct __directory {
  int descriptor;
  size_t position, size;
  off_t location;
  /* With room after the last entry for callers who copy a whole struct dirent. */
  _Alignas(struct dirent) char entries[ENTRIES_SIZE + sizeof(struct dirent)];
};

static DIR *create(int descriptor) {
  DIR *folder = malloc(sizeof *folder);
  if (folder) {
    folder->descriptor = descriptor;
    folder->position = folder->size = folder->location = 0;
  }
  return folder;
}

DIR *fdopendir(int descriptor) {
  struct stat status;
  if (fstat(descriptor, &status) != 0) return NULL;
  if (!S_ISDIR(status.st_mode)) return FAIL_NULL(ENOTDIR);
  fcntl(descriptor, F_SETFD, FD_CLOEXEC);
  return create(descriptor);
}

DIR *opendir(const char *path) {
  int descriptor = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  DIR *folder = descriptor < 0 ? NULL : create(descriptor);
  if (!folder && descriptor >= 0) KERNEL(close, descriptor);
  return folder;
}

int closedir(DIR *folder) {
  if (!folder) return FAIL(EINVAL);
  int descriptor = folder->descriptor;
  free(folder);
  return close(descriptor);
}

struct dirent *readdir(DIR *folder) {
  if (folder->position == folder->size) {
    /* Linux keeps the location itself; WASI must be told. */
    long size =
        KERNEL(getdents64, folder->descriptor, folder->entries, ENTRIES_SIZE, folder->location);
    /* A folder that has been removed is simply at its end. */
    if (size <= 0) return size == 0 || size == -ENOENT ? NULL : FAIL_NULL(-size);
    folder->position = 0;
    folder->size = size;
  }
  struct dirent *entry = (struct dirent *)(folder->entries + folder->position);
  folder->position += entry->d_reclen;
  folder->location = entry->d_off;
  return entry;
}

int readdir_r(DIR *folder, struct dirent *copy, struct dirent **result) {
  errno = 0;
  struct dirent *entry = readdir(folder);
  *result = entry ? memcpy(copy, entry, offsetof(struct dirent, d_name) + strlen(entry->d_name) + 1)
                  : NULL;
  return errno;
}

void seekdir(DIR *folder, long location) {
#ifdef __linux__
  lseek(folder->descriptor, location, SEEK_SET);
#endif
  folder->location = location;
  folder->position = folder->size = 0;
}

void rewinddir(DIR *folder) {
  seekdir(folder, 0);
}

long telldir(DIR *folder) {
  return folder->location;
}

int dirfd(DIR *folder) {
  return folder->descriptor;
}

int alphasort(const struct dirent **left, const struct dirent **right) {
  return strcoll((*left)->d_name, (*right)->d_name);
}

int versionsort(const struct dirent **left, const struct dirent **right) {
  return strverscmp((*left)->d_name, (*right)->d_name);
}

static void free_entries(struct dirent **entries, size_t count) {
  while (count > 0) free(entries[--count]);
  free(entries);
}

int scandir(const char *path, struct dirent ***result, int (*accept)(const struct dirent *),
            int (*compare)(const struct dirent **, const struct dirent **)) {
  DIR *folder = opendir(path);
  if (!folder) return -1;
  struct dirent **entries = NULL;
  size_t count = 0, capacity = 0;
  int saved_errno = errno;
  for (struct dirent *entry; errno = 0, (entry = readdir(folder));) {
    if (accept && !accept(entry)) continue;
    if (count == capacity) {
      struct dirent **larger = realloc(entries, (capacity = 2 * capacity + 16) * sizeof *entries);
      if (!larger) break;
      entries = larger;
    }
    if (!(entries[count] = malloc(entry->d_reclen))) break;
    memcpy(entries[count++], entry, entry->d_reclen);
  }
  int error = errno;
  closedir(folder);
  if (error) {
    free_entries(entries, count);
    return FAIL(error);
  }
  if (compare) qsort(entries, count, sizeof *entries, (__compar_fn_t)compare);
  *result = entries;
  errno = saved_errno;
  return count;
}

struct walk {
  int (*visit)(const char *, const struct stat *, int, struct FTW *);
  int (*visit_plainly)(const char *, const struct stat *, int);
  int flags;
  /* The folder that the walk started in, which paths are relative to. */
  int origin;
  dev_t device;
  char path[PATH_MAX];
};

/* The folders above the current one, to notice a link that leads back to them. */
struct ancestor {
  const struct stat *status;
  const struct ancestor *parent;
};

static int report(struct walk *walk, const struct stat *status, int type, struct FTW place) {
  if (walk->visit_plainly)
    return walk->visit_plainly(walk->path, status, type == FTW_SLN ? FTW_NS : type);
  if (!(walk->flags & FTW_CHDIR)) return walk->visit(walk->path, status, type, &place);
  char *folder = strndupa(walk->path, place.base);
  int result = *folder && chdir(folder) != 0 ? -1 : walk->visit(walk->path, status, type, &place);
  return fchdir(walk->origin) != 0 ? -1 : result;
}

static int is_child(const struct dirent *entry) {
  return strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
}

/* Each folder is read whole and closed before its entries are visited, so one descriptor is enough.
 * PATH_MAX bounds the depth. */
static int walk_from(struct walk *walk, struct FTW place, const struct ancestor *parent) {
  struct stat status;
  if (fstatat(AT_FDCWD, walk->path, &status, walk->flags & FTW_PHYS ? AT_SYMLINK_NOFOLLOW : 0) !=
      0) {
    if (errno == ENOENT && lstat(walk->path, &status) == 0)
      return report(walk, &status, FTW_SLN, place);
    return parent && (errno == EACCES || errno == ENOENT) ? report(walk, &status, FTW_NS, place)
                                                          : -1;
  }
  if (!parent) walk->device = status.st_dev;
  if (walk->flags & FTW_MOUNT && status.st_dev != walk->device) return 0;
  if (!S_ISDIR(status.st_mode))
    return report(walk, &status, S_ISLNK(status.st_mode) ? FTW_SL : FTW_F, place);
  for (const struct ancestor *above = parent; above; above = above->parent) {
    if (above->status->st_dev == status.st_dev && above->status->st_ino == status.st_ino) return 0;
  }

  struct dirent **entries;
  int count = scandir(walk->path, &entries, is_child, NULL);
  if (count < 0) return errno == EACCES ? report(walk, &status, FTW_DNR, place) : -1;
  int result = walk->flags & FTW_DEPTH ? 0 : report(walk, &status, FTW_D, place);
  size_t length = strlen(walk->path), base = length + (walk->path[length - 1] != '/');
  for (int index = 0; index < count && result == 0; index++) {
    walk->path[base - 1] = '/';
    bool fits =
        strlcpy(walk->path + base, entries[index]->d_name, PATH_MAX - base) < PATH_MAX - base;
    result = fits ? walk_from(walk, (struct FTW){base, place.level + 1},
                              &(struct ancestor){&status, parent})
                  : FAIL(ENAMETOOLONG);
  }
  walk->path[length] = 0;
  free_entries(entries, count);
  return result == 0 && walk->flags & FTW_DEPTH ? report(walk, &status, FTW_DP, place) : result;
}

static int start_walk(struct walk *walk, const char *path) {
  size_t length = strlcpy(walk->path, path, PATH_MAX);
  if (length >= PATH_MAX) return FAIL(ENAMETOOLONG);
  while (length > 1 && path[length - 1] == '/') walk->path[--length] = 0;
  if (walk->flags & FTW_CHDIR && (walk->origin = open(".", O_PATH | O_CLOEXEC)) < 0) return -1;
  int result = walk_from(walk, (struct FTW){basename(walk->path) - walk->path, 0}, NULL);
  if (walk->flags & FTW_CHDIR) KERNEL(close, walk->origin);
  return result;
}

int nftw(const char *path, int (*visit)(const char *, const struct stat *, int, struct FTW *),
         int descriptor_limit, int flags) {
  return start_walk(&(struct walk){.visit = visit, .flags = flags}, path);
}

int ftw(const char *path, int (*visit)(const char *, const struct stat *, int),
        int descriptor_limit) {
  return start_walk(&(struct walk){.visit_plainly = visit}, path);
}
