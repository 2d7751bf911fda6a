/* The dynamic linker's part in the start and the end of a program. Start-up code calls these steps
 * only if they are linked in. */
#include "dynamic/module.h"
#include "internal/start.h"
#include <stdlib.h>
#include <unistd.h>

/* Each thread has this much address space, untouched until used, for libraries opened later. */
enum { SPARE_TLS_SIZE = 1 << 20, SPARE_TLS_ALIGNMENT = 4096 };

extern HIDDEN const Elf64_Ehdr __ehdr_start;

struct dynamic_linker __linker;

static struct module *last_constructed;
static void (*run_program_destructors)(void);
static char **program_arguments;
static int program_argument_count;

/* A debugger finds this through DT_DEBUG, and stops in the function to read the list anew. */
static struct r_debug debugger_view;

NOINLINE void _dl_debug_state(void) {
  __asm__ volatile("" ::: "memory");
}

void __tell_debugger(void) {
  debugger_view = (struct r_debug){1, &__linker.program->map, (uintptr_t)_dl_debug_state,
                                   RT_CONSISTENT, __linker.program->image.base};
  _dl_debug_state();
}

static void describe_program(struct module *program, uintptr_t base) {
  struct image *image = &program->image;
  image->base = base;
  image->start = (uintptr_t)&__ehdr_start;
  image->segments = (const Elf64_Phdr *)(image->start + __ehdr_start.e_phoff);
  image->segment_count = __ehdr_start.e_phnum;
  for (unsigned index = 0; index < image->segment_count; index++) {
    const Elf64_Phdr *segment = &image->segments[index];
    if (segment->p_type == PT_LOAD)
      image->end = align_up(base + segment->p_vaddr + segment->p_memsz, __process.page_size);
  }
  if (__tls_layout.modules) program->tls = *__tls_layout.modules;

  bool is_loaded_by_kernel = true;
  for (const uintptr_t *pair = __process.auxiliary_vector; pair[0] != AT_NULL; pair += 2) {
    if (pair[0] != AT_LOADED_BY_QUERN) continue;
    is_loaded_by_kernel = false;
    __loader_traces = pair[1];
  }
  __find_program_path(program->path, is_loaded_by_kernel);
}

void __dynamic_load(uintptr_t base, uintptr_t *stack) {
  program_argument_count = stack[0];
  program_arguments = (char **)stack + 1;
  struct module *program = __linker.program = __module_create();
  if (!program) __stop_loading("out of memory");
  describe_program(program, base);
  if (!__module_add(program) || !__module_open_dependencies(program))
    __stop_loading(__linker.error);
  __make_global(program);
  __tls_layout.capacity += SPARE_TLS_SIZE;
  __tls_layout.alignment = MAX(__tls_layout.alignment, SPARE_TLS_ALIGNMENT);
}

void __make_global(struct module *root) {
  for (unsigned index = 0; index < root->scope.count; index++) {
    struct module *module = root->scope.items[index];
    if (!module->is_global) append_module(&__linker.global_scope, module);
    module->is_global = true;
  }
}

/* Each module is taken off the list first, so that a destructor which calls exit does not run
 * again. */
static void run_all_destructors(void) {
  run_program_destructors();
  while (last_constructed) {
    struct module *module = last_constructed;
    last_constructed = module->next_to_destroy;
    TRACE("run destructors of %s", module->path);
    uintptr_t base = module->image.base;
    void (**functions)(void) = (void (**)(void))(base + module->tags[DT_FINI_ARRAY]);
    for (size_t count = module->tags[DT_FINI_ARRAYSZ] / sizeof *functions; count > 0; count--)
      functions[count - 1]();
    if (module->tags[DT_FINI]) ((void (*)(void))(base + module->tags[DT_FINI]))();
  }
}

void __dynamic_relocate(void) {
  struct module *program = __linker.program;
  for (Elf64_Dyn *entry = program->map.l_ld; entry && entry->d_tag != DT_NULL; entry++) {
    if (entry->d_tag == DT_DEBUG) entry->d_un.d_ptr = (uintptr_t)&debugger_view;
  }
  const char *binds_now = getenv("LD_BIND_NOW");
  if (!__relocate_modules(program, binds_now && *binds_now)) __stop_loading(__linker.error);
  __tell_debugger();
  run_program_destructors = __process.run_destructors;
  __process.run_destructors = run_all_destructors;
}

void __construct_module(struct module *module) {
  if (module->is_constructed) return;
  module->is_constructed = true;
  for (unsigned index = module->dependencies.count; index > 0; index--) {
    __construct_module(module->dependencies.items[index - 1]);
  }
  /* Start-up code runs the program's own. */
  if (module == __linker.program) return;
  TRACE("run constructors of %s", module->path);
  module->next_to_destroy = last_constructed;
  last_constructed = module;
  uintptr_t base = module->image.base;
  if (module->tags[DT_INIT])
    ((constructor *)(base + module->tags[DT_INIT]))(program_argument_count, program_arguments,
                                                    environ);
  constructor **functions = (constructor **)(base + module->tags[DT_INIT_ARRAY]);
  for (size_t index = 0; index < module->tags[DT_INIT_ARRAYSZ] / sizeof *functions; index++) {
    functions[index](program_argument_count, program_arguments, environ);
  }
}

void __dynamic_construct(void) {
  __construct_module(__linker.program);
}
