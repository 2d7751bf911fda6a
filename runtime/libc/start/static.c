/* Starts a program that has no dynamic linker: relocates it if it is position-independent, sets up
 * the first thread, and runs constructors, main and exit. */
#include "internal/start.h"
#include "internal/thread.h"
#include <elf.h>
#include <stdlib.h>
#include <unistd.h>

extern HIDDEN const Elf64_Ehdr __ehdr_start;
extern HIDDEN constructor *const __preinit_array_start[], *const __preinit_array_end[];
extern HIDDEN constructor *const __init_array_start[], *const __init_array_end[];
extern HIDDEN void (*const __fini_array_start[])(void), (*const __fini_array_end[])(void);

static const Elf64_Phdr *find_segment(unsigned type) {
  const Elf64_Phdr *segments = (const void *)((uintptr_t)&__ehdr_start + __ehdr_start.e_phoff);
  for (unsigned index = 0; index < __ehdr_start.e_phnum; index++) {
    if (segments[index].p_type == type) return &segments[index];
  }
  return NULL;
}

/* Until this returns, no pointer stored in the program's data is valid. */
static void relocate(uintptr_t base) {
  const Elf64_Phdr *dynamic = find_segment(PT_DYNAMIC);
  if (!dynamic) return;
  const Elf64_Rela *relocation = NULL;
  size_t count = 0;
  for (const Elf64_Dyn *entry = (const void *)(base + dynamic->p_vaddr); entry->d_tag; entry++) {
    if (entry->d_tag == DT_RELA) relocation = (const void *)(base + entry->d_un.d_ptr);
    if (entry->d_tag == DT_RELASZ) count = entry->d_un.d_val / sizeof *relocation;
  }
  for (; count > 0; count--, relocation++) {
    if (ELF64_R_TYPE(relocation->r_info) != CPU_RELATIVE_RELOCATION) continue;
    *(uintptr_t *)(base + relocation->r_offset) = base + relocation->r_addend;
  }
}

static void add_thread_locals(uintptr_t base) {
  static struct tls_module module;
  const Elf64_Phdr *segment = find_segment(PT_TLS);
  if (!segment) return;
  module.image = (const void *)(base + segment->p_vaddr);
  module.image_size = segment->p_filesz;
  module.size = segment->p_memsz;
  module.alignment = segment->p_align;
  __tls_add_module(&module);
}

/* Counts down as it goes, so that a destructor which calls exit does not run again. */
static void run_destructors(void) {
  static size_t finished;
  size_t count = __fini_array_end - __fini_array_start;
  while (finished < count) __fini_array_start[count - ++finished]();
}

static void run_constructors(constructor *const *first, constructor *const *end, uintptr_t *stack) {
  for (; (uintptr_t)first < (uintptr_t)end; first++)
    (*first)(stack[0], (char **)stack + 1, environ);
}

/* Apart from its caller, so that no load of a relocated pointer is moved above the relocation. */
static NOINLINE _Noreturn void run(main_function *main, uintptr_t *stack, uintptr_t base) {
  __process_initialize(stack);
  add_thread_locals(base);
  __thread_initialize_main();
  __process.run_destructors = run_destructors;
  run_constructors(__preinit_array_start, __preinit_array_end, stack);
  run_constructors(__init_array_start, __init_array_end, stack);
  exit(main(stack[0], (char **)stack + 1, environ));
}

void __libc_start_main(main_function *main, uintptr_t *stack) {
  uintptr_t base = (uintptr_t)&__ehdr_start - find_segment(PT_LOAD)->p_vaddr;
  relocate(base);
  run(main, stack, base);
}
