/* WASI preview 1, as far as the library uses it. Each function returns an error number of WASI's
 * own; paths are relative to a folder's descriptor, and come with their length. */
#pragma once

#include "internal/libc.h"
#include <sys/uio.h>

enum wasi_file_type {
  WASI_UNKNOWN,
  WASI_BLOCK_DEVICE,
  WASI_CHARACTER_DEVICE,
  WASI_FOLDER,
  WASI_REGULAR_FILE,
  WASI_DATAGRAM_SOCKET,
  WASI_STREAM_SOCKET,
  WASI_LINK,
};

enum { WASI_FOLLOW_LINKS = 1 };

enum { WASI_CREATE = 1, WASI_MUST_BE_FOLDER = 2, WASI_EXCLUSIVE = 4, WASI_TRUNCATE = 8 };

enum { WASI_APPEND = 1, WASI_SYNC_DATA = 2, WASI_NON_BLOCKING = 4, WASI_SYNC = 16 };

/* For the access time. Those for the modification time are two places to the left. */
enum { WASI_SET_TIME = 1, WASI_SET_TIME_TO_NOW = 2 };

enum {
  WASI_MAY_SYNC_DATA = 1 << 0,
  WASI_MAY_READ = 1 << 1,
  WASI_MAY_SEEK = 1 << 2,
  WASI_MAY_WRITE = 1 << 6,
  WASI_MAY_ALLOCATE = 1 << 8,
  WASI_MAY_LIST = 1 << 14,
  WASI_MAY_RESIZE = 1 << 22,
};

enum wasi_event_type { WASI_CLOCK_EVENT, WASI_READ_EVENT, WASI_WRITE_EVENT };

enum { WASI_HUNG_UP = 1 };

struct wasi_descriptor {
  uint8_t type;
  uint16_t flags;
  uint64_t rights, inherited_rights;
};

/* Times are in nanoseconds. */
struct wasi_file {
  uint64_t device, inode;
  uint8_t type;
  uint64_t links, size, accessed, modified, changed;
};

/* The name follows, with no terminator and no padding. */
struct wasi_entry {
  uint64_t next, inode;
  uint32_t name_length;
  uint8_t type;
};

struct wasi_preopen {
  uint8_t kind;
  size_t name_length;
};

struct wasi_subscription {
  uint64_t tag;
  uint8_t type;
  /* A clock, or a descriptor. */
  _Alignas(8) uint32_t source;
  uint64_t timeout, precision;
  uint16_t flags;
};

struct wasi_event {
  uint64_t tag;
  uint16_t error;
  uint8_t type;
  uint64_t size;
  uint16_t flags;
};

#define IMPORTED(name) __attribute__((import_module("wasi_snapshot_preview1"), import_name(#name)))
#define IMPORT(name, ...) IMPORTED(name) int __wasi_##name(__VA_ARGS__)
#define PATH const char *, size_t

IMPORT(args_sizes_get, size_t *count, size_t *size);
IMPORT(args_get, char **strings, char *text);
IMPORT(environ_sizes_get, size_t *count, size_t *size);
IMPORT(environ_get, char **strings, char *text);
IMPORT(clock_res_get, int clock, uint64_t *resolution);
IMPORT(clock_time_get, int clock, uint64_t precision, uint64_t *time);
IMPORT(fd_allocate, int, uint64_t offset, uint64_t size);
IMPORT(fd_close, int);
IMPORT(fd_datasync, int);
IMPORT(fd_fdstat_get, int, struct wasi_descriptor *);
IMPORT(fd_fdstat_set_flags, int, int flags);
IMPORT(fd_filestat_get, int, struct wasi_file *);
IMPORT(fd_filestat_set_size, int, uint64_t size);
IMPORT(fd_filestat_set_times, int, uint64_t accessed, uint64_t modified, int flags);
IMPORT(fd_pread, int, const struct iovec *, size_t count, uint64_t offset, size_t *done);
IMPORT(fd_prestat_get, int, struct wasi_preopen *);
IMPORT(fd_prestat_dir_name, int, char *name, size_t length);
IMPORT(fd_pwrite, int, const struct iovec *, size_t count, uint64_t offset, size_t *done);
IMPORT(fd_read, int, const struct iovec *, size_t count, size_t *done);
IMPORT(fd_readdir, int, void *entries, size_t size, uint64_t location, size_t *done);
IMPORT(fd_renumber, int from, int to);
IMPORT(fd_seek, int, int64_t offset, int origin, int64_t *position);
IMPORT(fd_sync, int);
IMPORT(fd_write, int, const struct iovec *, size_t count, size_t *done);
IMPORT(path_create_directory, int, PATH);
IMPORT(path_filestat_get, int, int lookup, PATH, struct wasi_file *);
IMPORT(path_filestat_set_times, int, int lookup, PATH, uint64_t accessed, uint64_t modified,
       int flags);
IMPORT(path_link, int, int lookup, PATH, int, PATH);
IMPORT(path_open, int, int lookup, PATH, int how, uint64_t rights, uint64_t inherited_rights,
       int flags, int *descriptor);
IMPORT(path_readlink, int, PATH, char *target, size_t size, size_t *done);
IMPORT(path_remove_directory, int, PATH);
IMPORT(path_rename, int, PATH, int, PATH);
IMPORT(path_symlink, PATH, int, PATH);
IMPORT(path_unlink_file, int, PATH);
IMPORT(poll_oneoff, const struct wasi_subscription *, struct wasi_event *, size_t count,
       size_t *done);
IMPORT(random_get, void *, size_t);
IMPORTED(proc_exit) _Noreturn void __wasi_proc_exit(int status);

#undef PATH

/* 0, or the negated errno value for one of WASI's error numbers. */
HIDDEN long __from_wasi(int error);

#define WASI(name, ...) __from_wasi(__wasi_##name(__VA_ARGS__))
/* For a function whose last parameter receives a count, which this yields. */
#define WASI_COUNT(name, ...)                     \
  ({                                              \
    size_t done = 0;                              \
    WASI(name, __VA_ARGS__, &done) ?: (long)done; \
  })
