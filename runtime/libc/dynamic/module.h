/* The dynamic linker. It is part of the executable, as is the whole C library, so a program needs
 * no interpreter at a fixed path. Shared libraries bind to the executable's copy of the library.
 *
 * A module stays once it is loaded. So handles never dangle, and symbols are looked up without a
 * lock: lists only grow, and a module joins one only when it is ready. */
#pragma once

#include "dynamic/image.h"
#include "internal/thread.h"
#include <limits.h>
#include <link.h>

enum { MOST_MODULES = 4096 };

/* The linker sets this bit of st_other on the C library's functions in the program. They count as
 * coming after the libraries that the program starts with, which may define the same names. */
enum { LIBC_FUNCTION_MARK = 0x10 };

struct module_list {
  unsigned count;
  struct module *items[MOST_MODULES];
};

/* The executable or a shared library. Most of this record is never touched, and so costs nothing.
 */
struct module {
  /* What debuggers read. It links all modules in the order of loading. */
  struct link_map map;
  struct image image;
  uint64_t device, inode;

  /* The values of the dynamic section's tags, and the tables that they locate. */
  uintptr_t tags[DT_NUM], more_flags;
  const char *strings;
  const Elf64_Sym *symbols;
  const uint32_t *gnu_hash, *system_v_hash;
  const uint16_t *version_indices;
  const void *version_definitions, *version_needs;

  struct tls_module tls;
  /* The module that first needed it, and the one that was passed to dlopen then. */
  struct module *requester, *root;
  bool is_global, is_constructed;
  struct module *next_to_destroy;

  char path[PATH_MAX];
  struct module_list dependencies;
  /* For a root: itself and everything that it needs, breadth first. */
  struct module_list scope;
};

struct dynamic_linker {
  struct module *program, *last;
  /* The modules whose symbols everything sees. */
  struct module_list global_scope;
  unsigned module_count;
  /* Why the last operation failed. */
  char error[MESSAGE_SIZE];
};

extern HIDDEN struct dynamic_linker __linker;

#define LINK_ERROR(...) (__loader_format(__linker.error, __VA_ARGS__), false)

static inline struct module *next_module(const struct module *module) {
  return (struct module *)module->map.l_next;
}

static inline void append_module(struct module_list *list, struct module *module) {
  list->items[list->count] = module;
  __atomic_store_n(&list->count, list->count + 1, __ATOMIC_RELEASE);
}

/* module.c */

/* Returns a zeroed record, or null. */
HIDDEN struct module *__module_create(void);
/* Reads the dynamic section of a mapped image, and adds the module to the list of all. */
HIDDEN bool __module_add(struct module *module);
/* Returns the library by that name, and maps it if it is new and `may_map`; null on failure. */
HIDDEN struct module *__module_open(const char *name, struct module *requester, bool may_map);
/* Maps all that `root` needs, and fills in its scope. */
HIDDEN bool __module_open_dependencies(struct module *root);
/* Unmaps the modules that a failed dlopen added. */
HIDDEN void __module_remove_after(struct module *last);

/* search.c */

/* Opens a library's file and stores its path. Returns a negated error number on failure. */
HIDDEN int __library_open(const char *name, const struct module *requester, char path[PATH_MAX]);
/* Stores the executable's own path, with symbolic links followed. */
HIDDEN void __find_program_path(char path[PATH_MAX], bool is_loaded_by_kernel);

/* symbols.c */

struct query {
  const char *name;
  /* Null for the default. */
  const char *version;
  /* Whether the PLT entry that stands for a function in an executable will not do. */
  bool wants_real_definition;
  /* If set, only the modules that follow this one are searched. */
  const struct module *after;
};

/* Both are null if nothing was found. */
struct definition {
  const struct module *module;
  const Elf64_Sym *symbol;
};

HIDDEN struct definition __find_symbol(const struct module_list *scope, const struct query *query);
/* Searches the global scope, then that of the library which brought the module in. */
HIDDEN struct definition __find_symbol_for(const struct module *module, const struct query *query);
/* The version that one of a module's symbols has or asks for, or null. */
HIDDEN const char *__symbol_version(const struct module *module, uint32_t index);
HIDDEN uint32_t __symbol_count(const struct module *module);
/* Calls the resolver of an indirect function, and finds a thread-local in the current thread. */
HIDDEN uintptr_t __symbol_address(struct definition definition);

/* relocate.c */

/* Relocates `first` and all later modules, and gives every thread their thread-local variables. */
HIDDEN bool __relocate_modules(struct module *first, bool binds_now);

/* Reports a failure that nobody can handle, and ends the process. */
HIDDEN _Noreturn void __stop_loading(const char *error);

/* lifetime.c */

/* Adds a module and all that it needs to the global scope. */
HIDDEN void __make_global(struct module *root);

/* Runs the constructors of a module that have not run, after those of its dependencies. */
HIDDEN void __construct_module(struct module *module);
HIDDEN void __tell_debugger(void);
