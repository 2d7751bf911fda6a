/* Applies dynamic relocations: at load time, and for a function's PLT slot at its first call. */
#include "dynamic/module.h"
#include "internal/lock.h"
#include "internal/syscall.h"
#include "loader.h"
#include <string.h>
#include <sys/mman.h>

enum { LOAD_FAILURE_STATUS = 127 };

/* What code passes to __tls_get_addr. A module is known by where its block is in each thread. */
struct tls_index {
  ptrdiff_t block, offset;
};

void *__tls_get_addr(const struct tls_index *index) {
  return thread_pointer_of(thread_self()) + index->block + index->offset + TLS_OFFSET_BIAS;
}

/* Finds what a relocation's symbol stands for. Writes `error` and returns false if nothing does. */
static bool resolve(const struct module *module, const Elf64_Rela *relocation,
                    struct definition *definition, char *error) {
  uint32_t index = ELF64_R_SYM(relocation->r_info), type = ELF64_R_TYPE(relocation->r_info);
  const Elf64_Sym *symbol = &module->symbols[index];
  *definition = (struct definition){module, symbol};
  if (index == 0) return true;
  if (!__image_holds(&module->image, (uintptr_t)symbol, sizeof *symbol, PF_R) ||
      symbol->st_name >= module->tags[DT_STRSZ]) {
    __loader_format(error, "%s: a relocation names a symbol that does not exist", module->path);
    return false;
  }
  if (ELF64_ST_BIND(symbol->st_info) == STB_LOCAL) return true;
  struct query query = {
      .name = module->strings + symbol->st_name,
      .version = __symbol_version(module, index),
      .wants_real_definition = type == RELOCATION_JUMP_SLOT,
      .after = type == RELOCATION_COPY ? module : NULL,
  };
  *definition = __find_symbol_for(module, &query);
  if (definition->symbol || ELF64_ST_BIND(symbol->st_info) == STB_WEAK) return true;
  __loader_format(error, "%s: undefined symbol: %s%s%s", module->path, query.name,
                  query.version ? "@" : "", query.version ? query.version : "");
  return false;
}

static void fill_jump_slot(const struct module *module, const Elf64_Rela *relocation,
                           struct definition definition, const char *when) {
  uintptr_t address = __symbol_address(definition);
  TRACE("bind %s in %s %s: %x in %s",
        module->strings + module->symbols[ELF64_R_SYM(relocation->r_info)].st_name, module->path,
        when, address, definition.module ? definition.module->path : "nothing");
  ATOMIC_STORE((uintptr_t *)(module->image.base + relocation->r_offset), address);
}

HIDDEN uintptr_t __bind_on_first_call(const struct module *module, size_t index) {
  const Elf64_Rela *relocation =
      (const Elf64_Rela *)(module->image.base + module->tags[DT_JMPREL]) + index;
  struct definition definition;
  char error[MESSAGE_SIZE];
  if (!resolve(module, relocation, &definition, error)) __stop_loading(error);
  fill_jump_slot(module, relocation, definition, "at its first call");
  return *(uintptr_t *)(module->image.base + relocation->r_offset);
}

void __stop_loading(const char *error) {
  __loader_print("%s: %s", program_invocation_name, error);
  for (;;) KERNEL(exit_group, LOAD_FAILURE_STATUS);
}

static bool apply_symbolic(const struct module *module, const Elf64_Rela *relocation,
                           uintptr_t *place) {
  struct definition definition;
  if (!resolve(module, relocation, &definition, __linker.error)) return false;
  const Elf64_Sym *symbol = definition.symbol;
  uintptr_t offset = (symbol ? symbol->st_value : 0) + relocation->r_addend;
  ptrdiff_t block = symbol ? definition.module->tls.offset : 0;
  switch (ELF64_R_TYPE(relocation->r_info)) {
  case RELOCATION_POINTER:
  case RELOCATION_ADDRESS_SLOT: *place = __symbol_address(definition) + relocation->r_addend; break;
  case RELOCATION_JUMP_SLOT: fill_jump_slot(module, relocation, definition, "now"); break;
  case RELOCATION_TLS_MODULE: *place = block; break;
  case RELOCATION_TLS_MODULE_OFFSET: *place = offset - TLS_OFFSET_BIAS; break;
  case RELOCATION_TLS_THREAD_OFFSET: *place = block + offset; break;
  case RELOCATION_TLS_DESCRIPTOR:
    place[0] = (uintptr_t)__cpu_tls_descriptor;
    place[1] = block + offset;
    break;
  case RELOCATION_COPY: {
    const Elf64_Sym *own = &module->symbols[ELF64_R_SYM(relocation->r_info)];
    if (symbol && symbol->st_size > own->st_size) {
      return LINK_ERROR("%s: %s has grown since the program was linked", definition.module->path,
                        module->strings + own->st_name);
    }
    if (symbol) memcpy(place, (const void *)__symbol_address(definition), symbol->st_size);
    break;
  }
  default:
    return LINK_ERROR("%s: unsupported relocation type %u", module->path,
                      ELF64_R_TYPE(relocation->r_info));
  }
  return true;
}

/* Resolvers of indirect functions are code of any module, so everything simple is done first. */
enum pass { LOCAL_PASS, SYMBOL_PASS };

static bool apply_table(const struct module *module, int tag, int size_tag, enum pass pass,
                        bool is_lazy) {
  uintptr_t base = module->image.base;
  const Elf64_Rela *relocation = (const Elf64_Rela *)(base + module->tags[tag]);
  for (size_t count = module->tags[size_tag] / sizeof *relocation; count > 0;
       count--, relocation++) {
    uint32_t type = ELF64_R_TYPE(relocation->r_info);
    uintptr_t *place = (uintptr_t *)(base + relocation->r_offset);
    if (type == RELOCATION_NONE) continue;
    if (pass == LOCAL_PASS) {
      if (!__image_holds(&module->image, (uintptr_t)place,
                         type == RELOCATION_COPY ? 1 : sizeof *place, PF_W)) {
        return LINK_ERROR("%s: a relocation lies outside its writable segments", module->path);
      }
      /* The program's own start-up code has done this much for it. */
      if (type == RELOCATION_RELATIVE && module != __linker.program)
        *place = base + relocation->r_addend;
      if (type == RELOCATION_JUMP_SLOT) *place += base;
    } else if (type == RELOCATION_INDIRECT) {
      *place = ((uintptr_t (*)(void))(base + relocation->r_addend))();
    } else if (type != RELOCATION_RELATIVE && !(type == RELOCATION_JUMP_SLOT && is_lazy)) {
      if (!apply_symbolic(module, relocation, place)) return false;
    }
  }
  return true;
}

static bool apply_pass(const struct module *module, enum pass pass, bool binds_now) {
  const uintptr_t *tags = module->tags;
  uintptr_t *slots = (uintptr_t *)(module->image.base + tags[DT_PLTGOT]);
  bool has_slots =
      tags[DT_PLTGOT] && __image_holds(&module->image, (uintptr_t)slots, 3 * sizeof *slots, PF_W);
  bool is_lazy = has_slots && !binds_now && !tags[DT_BIND_NOW] && !(tags[DT_FLAGS] & DF_BIND_NOW) &&
                 !(module->more_flags & DF_1_NOW);
  if (pass == LOCAL_PASS && has_slots) {
    slots[PLT_MODULE_SLOT] = (uintptr_t)module;
    slots[PLT_BINDER_SLOT] = (uintptr_t)__cpu_lazy_binder;
  }
  if (pass == SYMBOL_PASS) {
    TRACE("relocate %s: %u entries, and %u functions to bind %s", module->path,
          tags[DT_RELASZ] / sizeof(Elf64_Rela), tags[DT_PLTRELSZ] / sizeof(Elf64_Rela),
          is_lazy ? "lazily" : "now");
  }
  return apply_table(module, DT_RELA, DT_RELASZ, pass, false) &&
         apply_table(module, DT_JMPREL, DT_PLTRELSZ, pass, is_lazy);
}

static void protect_relocated_data(const struct image *image) {
  const Elf64_Phdr *segment = __image_segment(image, PT_GNU_RELRO);
  if (!segment) return;
  uintptr_t start = (image->base + segment->p_vaddr) & -__process.page_size;
  uintptr_t end = (image->base + segment->p_vaddr + segment->p_memsz) & -__process.page_size;
  if (image->start <= start && start < end && end <= image->end)
    KERNEL(mprotect, start, end - start, PROT_READ);
}

/* The initial values may hold pointers, so they are copied only now. */
static void initialize_thread_locals(const struct tls_module *tls) {
  if (tls->size == 0) return;
  HOLD_LOCK(&__thread_list_lock);
  struct thread *thread = thread_self();
  do {
    memset(thread_pointer_of(thread) + tls->offset, 0, tls->size);
    __tls_copy_image(thread, tls);
    thread = thread->next;
  } while (thread != thread_self());
}

bool __relocate_modules(struct module *first, bool binds_now) {
  for (struct module *module = first; module; module = next_module(module)) {
    if (!apply_pass(module, LOCAL_PASS, binds_now)) return false;
  }
  /* Backwards, so that a library's variable is complete before the program copies it. */
  for (struct link_map *map = &__linker.last->map; map != first->map.l_prev; map = map->l_prev) {
    if (!apply_pass((struct module *)map, SYMBOL_PASS, binds_now)) return false;
  }
  for (struct module *module = first; module; module = next_module(module)) {
    protect_relocated_data(&module->image);
    initialize_thread_locals(&module->tls);
  }
  return true;
}
