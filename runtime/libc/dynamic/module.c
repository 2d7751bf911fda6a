/* Brings libraries into memory, and keeps the list of them. */
#include "dynamic/module.h"
#include "internal/lock.h"
#include "internal/syscall.h"
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>

struct module *__module_create(void) {
  long address = KERNEL(mmap, 0, sizeof(struct module), PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS, -1);
  return is_kernel_error(address) ? NULL : (struct module *)address;
}

/* Where a tag's table is, or null if the tag is absent. Clears `is_valid` if that is elsewhere. */
static const void *locate(const struct module *module, uintptr_t value, size_t size,
                          bool *is_valid) {
  if (value == 0 && size == 0) return NULL;
  uintptr_t address = module->image.base + value;
  if (!__image_holds(&module->image, address, size, PF_R)) *is_valid = false;
  return (const void *)address;
}

static bool read_dynamic_section(struct module *module, const Elf64_Phdr *segment) {
  bool is_valid = true;
  uintptr_t *tags = module->tags;
  const Elf64_Dyn *entry = locate(module, segment->p_vaddr, segment->p_memsz, &is_valid);
  module->map.l_ld = (Elf64_Dyn *)entry;
  for (size_t left = segment->p_memsz / sizeof *entry;; left--, entry++) {
    if (!is_valid || left == 0) return false;
    if (entry->d_tag == DT_NULL) break;
    uintptr_t value = entry->d_un.d_val;
    switch (entry->d_tag) {
    case DT_GNU_HASH: module->gnu_hash = locate(module, value, 16, &is_valid); break;
    case DT_VERSYM: module->version_indices = locate(module, value, 0, &is_valid); break;
    case DT_VERDEF: module->version_definitions = locate(module, value, 0, &is_valid); break;
    case DT_VERNEED: module->version_needs = locate(module, value, 0, &is_valid); break;
    case DT_FLAGS_1: module->more_flags = value; break;
    case DT_BIND_NOW:
    case DT_TEXTREL: tags[entry->d_tag] = true; break;
    default:
      if ((uintptr_t)entry->d_tag < DT_NUM) tags[entry->d_tag] = value;
    }
  }
  module->strings = locate(module, tags[DT_STRTAB], tags[DT_STRSZ], &is_valid);
  module->symbols = locate(module, tags[DT_SYMTAB], 0, &is_valid);
  module->system_v_hash = locate(module, tags[DT_HASH], 0, &is_valid);
  locate(module, tags[DT_RELA], tags[DT_RELASZ], &is_valid);
  locate(module, tags[DT_JMPREL], tags[DT_PLTRELSZ], &is_valid);
  locate(module, tags[DT_INIT_ARRAY], tags[DT_INIT_ARRAYSZ], &is_valid);
  locate(module, tags[DT_FINI_ARRAY], tags[DT_FINI_ARRAYSZ], &is_valid);
  uintptr_t last_name = MAX(tags[DT_SONAME], MAX(tags[DT_RPATH], tags[DT_RUNPATH]));
  return is_valid && module->symbols && last_name < tags[DT_STRSZ];
}

bool __module_add(struct module *module) {
  module->map.l_addr = module->image.base;
  module->map.l_name = __linker.last ? module->path : "";
  module->map.l_prev = (struct link_map *)__linker.last;
  if (__linker.last) __linker.last->map.l_next = &module->map;
  __linker.last = module;
  __linker.module_count++;
  const Elf64_Phdr *dynamic = __image_segment(&module->image, PT_DYNAMIC);
  /* A static executable has no dynamic section, and so offers no symbols. */
  if (!dynamic || read_dynamic_section(module, dynamic)) return true;
  return LINK_ERROR("%s: malformed dynamic section", module->path);
}

/* Every module's variables have a fixed place in each thread, so they are as fast as the program's.
 */
static bool reserve_thread_locals(struct module *module, bool is_starting) {
  const Elf64_Phdr *segment = __image_segment(&module->image, PT_TLS);
  if (!segment) return true;
  struct tls_module *tls = &module->tls;
  bool is_valid = segment->p_filesz <= segment->p_memsz &&
                  (segment->p_memsz | segment->p_align) < INT_MAX &&
                  (segment->p_align & (segment->p_align - 1)) == 0;
  if (segment->p_filesz > 0) locate(module, segment->p_vaddr, segment->p_filesz, &is_valid);
  if (!is_valid) return LINK_ERROR("%s: malformed thread-local segment", module->path);
  tls->image = (const void *)(module->image.base + segment->p_vaddr);
  tls->image_size = segment->p_filesz;
  tls->size = segment->p_memsz;
  tls->alignment = segment->p_align;
  HOLD_LOCK(&__thread_list_lock);
  size_t room = __tls_layout.capacity - __tls_layout.used;
  if (!is_starting &&
      (tls->size + tls->alignment > room || tls->alignment > __tls_layout.alignment)) {
    return LINK_ERROR("%s: no room for its thread-local variables; link the program against it",
                      module->path);
  }
  __tls_add_module(tls);
  return true;
}

static bool check_library(const struct module *module) {
  const char *path = module->path;
  if (module->image.has_fixed_address || !module->symbols || module->more_flags & DF_1_PIE) {
    return LINK_ERROR("%s: is a program, not a shared library", path);
  }
  if (module->tags[DT_TEXTREL] || module->tags[DT_FLAGS] & DF_TEXTREL) {
    return LINK_ERROR("%s: text relocations are not supported; rebuild it with -fPIC", path);
  }
  if (module->tags[DT_REL] || module->tags[DT_RELR]) {
    return LINK_ERROR("%s: packed relocations are not supported", path);
  }
  return true;
}

static struct module *map_library(int file, const char *path, const struct stat *status,
                                  struct module *requester) {
  struct module *module = __linker.module_count < MOST_MODULES ? __module_create() : NULL;
  const char *failure =
      module ? __image_map(&module->image, file, path) : "no room for another library";
  if (failure) {
    if (module) KERNEL(munmap, module, sizeof *module);
    __loader_format(__linker.error, "%s: %s", path, failure);
    return NULL;
  }
  strcpy(module->path, path);
  module->device = status->st_dev;
  module->inode = status->st_ino;
  module->requester = requester;
  bool is_starting = !__linker.program->is_global;
  return __module_add(module) && check_library(module) && reserve_thread_locals(module, is_starting)
             ? module
             : NULL;
}

struct module *__module_open(const char *name, struct module *requester, bool may_map) {
  struct module *module;
  for (module = __linker.program; module; module = next_module(module)) {
    uintptr_t soname = module->tags[DT_SONAME];
    if (soname && strcmp(module->strings + soname, name) == 0) return module;
  }
  char path[PATH_MAX];
  int file = __library_open(name, requester, path);
  if (file < 0) {
    const char *cause = file == -EACCES ? "no permission to read" : "cannot find";
    __loader_format(__linker.error, "%s the library %s, wanted by %s", cause, name,
                    requester->path);
    return NULL;
  }
  struct stat status = {0};
  KERNEL(fstat, file, &status);
  for (module = __linker.program; module; module = next_module(module)) {
    if (module->inode == status.st_ino && module->device == status.st_dev) break;
  }
  if (!module && may_map)
    module = map_library(file, path, &status, requester);
  else if (!module)
    __loader_format(__linker.error, "%s: is not loaded", path);
  KERNEL(close, file);
  return module;
}

static bool open_direct_dependencies(struct module *module) {
  for (const Elf64_Dyn *entry = module->map.l_ld; entry && entry->d_tag != DT_NULL; entry++) {
    if (entry->d_tag != DT_NEEDED) continue;
    if (entry->d_un.d_val >= module->tags[DT_STRSZ] || module->dependencies.count == MOST_MODULES) {
      return LINK_ERROR("%s: malformed dynamic section", module->path);
    }
    const char *name = module->strings + entry->d_un.d_val;
    if (strcmp(name, "libc.so.6") == 0 || strcmp(name, "libm.so.6") == 0 ||
        strncmp(name, "ld-linux", 8) == 0) {
      return LINK_ERROR(
          "%s: needs the system's C library; rebuild it with --libc bundled, or the program with --libc system",
          module->path);
    }
    TRACE("%s needs %s", module->path, name);
    struct module *dependency = __module_open(name, module, true);
    if (!dependency) return false;
    append_module(&module->dependencies, dependency);
  }
  return true;
}

static void add_to_scope(struct module_list *scope, struct module *module) {
  for (unsigned index = 0; index < scope->count; index++) {
    if (scope->items[index] == module) return;
  }
  append_module(scope, module);
}

bool __module_open_dependencies(struct module *root) {
  struct module_list *scope = &root->scope;
  if (scope->count > 0) return true;
  append_module(scope, root);
  for (unsigned next = 0; next < scope->count; next++) {
    struct module *module = scope->items[next];
    if (!module->root) {
      module->root = root;
      if (!open_direct_dependencies(module)) return false;
    }
    for (unsigned index = 0; index < module->dependencies.count; index++) {
      add_to_scope(scope, module->dependencies.items[index]);
    }
  }
  return true;
}

void __module_remove_after(struct module *last) {
  HOLD_LOCK(&__thread_list_lock);
  while (__linker.last != last) {
    struct module *module = __linker.last;
    __linker.last = (struct module *)module->map.l_prev;
    __linker.last->map.l_next = NULL;
    __linker.module_count--;
    if (__tls_layout.modules == &module->tls) {
      __tls_layout.modules = module->tls.next;
      __tls_layout.used = module->tls.next ? -module->tls.next->offset : 0;
    }
    KERNEL(munmap, module->image.start, module->image.end - module->image.start);
    KERNEL(munmap, module, sizeof *module);
  }
}
