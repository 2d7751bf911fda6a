/* Starts a program: relocates it if it is position-independent, sets up the first thread, lets the
 * dynamic linker do its part if there is one, and runs constructors, main and exit. */
#include "internal/start.h"
#include "internal/syscall.h"
#include "internal/thread.h"
#include "start/arrays.h"
#include <elf.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

extern HIDDEN const Elf64_Ehdr __ehdr_start;

/* Defined only in a program that is not position-independent. */
extern __attribute__((weak)) const char __rela_iplt_start[], __rela_iplt_end[];

#pragma weak __dynamic_load
#pragma weak __dynamic_relocate
#pragma weak __dynamic_construct

static const Elf64_Phdr *find_segment(unsigned type) {
  const Elf64_Phdr *segments = (const void *)((uintptr_t)&__ehdr_start + __ehdr_start.e_phoff);
  for (unsigned index = 0; index < __ehdr_start.e_phnum; index++) {
    if (segments[index].p_type == type) return &segments[index];
  }
  return NULL;
}

static uintptr_t dynamic_value(uintptr_t base, int tag) {
  const Elf64_Phdr *segment = find_segment(PT_DYNAMIC);
  const Elf64_Dyn *entry = segment ? (const void *)(base + segment->p_vaddr) : NULL;
  while (entry && entry->d_tag != DT_NULL && entry->d_tag != tag) entry++;
  return entry && entry->d_tag == tag ? entry->d_un.d_val : 0;
}

/* Applies one type of relocation: relative ones, or those that ask a function for the address. */
static NOINLINE void relocate(uintptr_t base, uintptr_t table, size_t size, unsigned type) {
  for (const Elf64_Rela *entry = (const void *)table; (uintptr_t)entry < table + size; entry++) {
    if (ELF64_R_TYPE(entry->r_info) != type) continue;
    uintptr_t address = base + entry->r_addend;
    *(uintptr_t *)(base + entry->r_offset) =
        type == CPU_RELATIVE_RELOCATION ? address : ((uintptr_t (*)(void))address)();
  }
}

/* Resolves indirect functions, and then makes the relocated tables read-only. */
static void finish_relocation(uintptr_t base) {
  relocate(base, base + dynamic_value(base, DT_JMPREL), dynamic_value(base, DT_PLTRELSZ),
           CPU_INDIRECT_RELOCATION);
  relocate(base, (uintptr_t)__rela_iplt_start, __rela_iplt_end - __rela_iplt_start,
           CPU_INDIRECT_RELOCATION);
  const Elf64_Phdr *segment = find_segment(PT_GNU_RELRO);
  if (!segment) return;
  uintptr_t start = base + segment->p_vaddr, page_mask = -__process.page_size;
  KERNEL(mprotect, start & page_mask,
         ((start + segment->p_memsz) & page_mask) - (start & page_mask), PROT_READ);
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

/* Apart from its caller, so that no load of a relocated pointer is moved above the relocation. */
static NOINLINE _Noreturn void run(main_function *main, uintptr_t *stack, uintptr_t base) {
  int count = stack[0];
  char **arguments = (char **)stack + 1;
  __process_initialize(stack);
  add_thread_locals(base);
  if (__dynamic_load) __dynamic_load(base, stack);
  __thread_initialize_main();
  __process.run_destructors = run_destructors;
  if (!__dynamic_relocate || !find_segment(PT_DYNAMIC)) finish_relocation(base);
  if (__dynamic_relocate) __dynamic_relocate();
  run_constructors(__preinit_array_start, __preinit_array_end, count, arguments);
  if (__dynamic_construct) __dynamic_construct();
  run_constructors(__init_array_start, __init_array_end, count, arguments);
  exit(main(count, arguments, environ));
}

void __libc_start_main(main_function *main, uintptr_t *stack) {
  uintptr_t base = (uintptr_t)&__ehdr_start - find_segment(PT_LOAD)->p_vaddr;
  /* Until this is done, no pointer stored in the program's data is valid. */
  relocate(base, base + dynamic_value(base, DT_RELA), dynamic_value(base, DT_RELASZ),
           CPU_RELATIVE_RELOCATION);
  run(main, stack, base);
}
