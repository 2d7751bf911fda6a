/* The dynamic linker's public interface. A handle is a module's record. */
#include "dynamic/module.h"
#include <pthread.h>

/* Recursive, since constructors may open libraries too. */
static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

static _Thread_local char last_error[MESSAGE_SIZE];
static _Thread_local bool has_error;

#define FAIL_WITH(...) (__loader_format(last_error, __VA_ARGS__), has_error = true, NULL)

static void unlock(pthread_mutex_t **mutex) {
  pthread_mutex_unlock(*mutex);
}

#define HOLD_LINKER()                                             \
  pthread_mutex_t *held __attribute__((cleanup(unlock))) = &lock; \
  pthread_mutex_lock(held)

char *dlerror(void) {
  char *message = has_error ? last_error : NULL;
  has_error = false;
  return message;
}

static struct module *module_at(const void *address) {
  for (struct module *module = __linker.program; module; module = next_module(module)) {
    if (module->image.start <= (uintptr_t)address && (uintptr_t)address < module->image.end)
      return module;
  }
  return NULL;
}

static struct module *calling_module(const void *return_address) {
  struct module *module = module_at(return_address);
  return module ? module : __linker.program;
}

static bool is_handle(const void *handle) {
  struct module *module = __linker.program;
  while (module && module != handle) module = next_module(module);
  return module;
}

void *dlopen(const char *name, int flags) {
  if (!name || !*name) return __linker.program;
  if (!__linker.program->symbols)
    return FAIL_WITH("%s: a program linked with -static cannot load libraries", name);
  HOLD_LINKER();
  struct module *last = __linker.last;
  struct module *module =
      __module_open(name, calling_module(__builtin_return_address(0)), !(flags & RTLD_NOLOAD));
  if (!module || !__module_open_dependencies(module) ||
      (last != __linker.last && !__relocate_modules(next_module(last), flags & RTLD_NOW))) {
    __module_remove_after(last);
    return FAIL_WITH("%s", __linker.error);
  }
  if (flags & RTLD_GLOBAL) __make_global(module);
  __tell_debugger();
  __construct_module(module);
  return module;
}

int dlclose(void *handle) {
  HOLD_LINKER();
  if (is_handle(handle)) return 0;
  (void)FAIL_WITH("dlclose: not a handle of a library");
  return -1;
}

/* Callers expect the C library to end every scope, but it is inside the program. If the program has
 * replaced one of its functions, the linker exports the original under the library's own name. */
static struct definition find_in_libc(const char *name) {
  char own_name[MESSAGE_SIZE];
  __loader_format(own_name, "__libc_%s", name);
  static struct module_list program_only;
  if (program_only.count == 0) append_module(&program_only, __linker.program);
  struct definition definition = __find_symbol(&program_only, &(struct query){.name = own_name});
  if (definition.symbol) return definition;
  /* The library's public symbols are weak, which tells them from the program's own. */
  definition = __find_symbol(&program_only, &(struct query){.name = name});
  bool is_libc = definition.symbol && ELF64_ST_BIND(definition.symbol->st_info) == STB_WEAK;
  return is_libc ? definition : (struct definition){NULL, NULL};
}

static void *find(void *handle, const char *name, const char *version, const void *return_address) {
  HOLD_LINKER();
  struct module *module = handle;
  struct query query = {.name = name, .version = version};
  struct definition definition;
  if (handle == RTLD_DEFAULT || handle == RTLD_NEXT) {
    module = calling_module(return_address);
    if (handle == RTLD_NEXT) query.after = module;
    definition = __find_symbol_for(module, &query);
  } else if (is_handle(handle)) {
    definition =
        __find_symbol(module == __linker.program ? &__linker.global_scope : &module->scope, &query);
  } else {
    return FAIL_WITH("dlsym: not a handle of a library");
  }
  if (!definition.symbol) definition = find_in_libc(name);
  if (definition.symbol) return (void *)__symbol_address(definition);
  return FAIL_WITH("%s: undefined symbol: %s", module->path, name);
}

void *dlsym(void *restrict handle, const char *restrict name) {
  return find(handle, name, NULL, __builtin_return_address(0));
}

void *dlvsym(void *restrict handle, const char *restrict name, const char *restrict version) {
  return find(handle, name, version, __builtin_return_address(0));
}

int dladdr(const void *address, Dl_info *info) {
  HOLD_LINKER();
  const struct module *module = module_at(address);
  if (!module) return 0;
  *info = (Dl_info){.dli_fname = module->path, .dli_fbase = (void *)module->image.start};
  for (uint32_t index = 1, count = __symbol_count(module); index < count; index++) {
    const Elf64_Sym *symbol = &module->symbols[index];
    uintptr_t start = module->image.base + symbol->st_value;
    if (symbol->st_shndx == SHN_UNDEF || ELF64_ST_TYPE(symbol->st_info) == STT_TLS) continue;
    if ((uintptr_t)address - start >= MAX(symbol->st_size, 1)) continue;
    info->dli_sname = module->strings + symbol->st_name;
    info->dli_saddr = (void *)start;
    break;
  }
  return 1;
}

int dl_iterate_phdr(int (*visit)(struct dl_phdr_info *, size_t, void *), void *data) {
  HOLD_LINKER();
  int result = 0;
  for (struct module *module = __linker.program; module && result == 0;
       module = next_module(module)) {
    const struct image *image = &module->image;
    struct dl_phdr_info info = {image->base,          module->map.l_name,    image->segments,
                                image->segment_count, __linker.module_count, 0};
    result = visit(&info, sizeof info, data);
  }
  return result;
}
