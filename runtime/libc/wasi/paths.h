/* WASI has no root and no current folder: the host opens some folders for the program and names
 * them, and every path starts from one of those. This puts them together into one tree. */
#pragma once

#include "internal/libc.h"
#include <limits.h>

struct place {
  int folder;
  const char *path;
  size_t length;
  /* For a path outside all that the host has granted, but on the way down to some of it. */
  bool is_ancestor;
  char absolute[PATH_MAX];
};

/* The three arguments by which WASI takes a place. */
#define AT(place) (place).folder, (place).path, (place).length

/* Finds `path` as openat would. Returns 0, or a negated error number. */
HIDDEN long __locate(struct place *place, int folder, const char *path);
/* Notes the path of a folder that has been opened, for fchdir and for paths that start there. */
HIDDEN long __remember_folder(int descriptor, const char *absolute);
