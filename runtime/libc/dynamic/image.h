/* Maps an ELF file into memory: the step that `quern load` and the dynamic linker share.
 *
 * Both run where the rest of the library may not: before the first thread has a record, or in the
 * middle of a call. So they use neither errno, stdio nor malloc. */
#pragma once

#include "internal/libc.h"
#include <elf.h>

/* `quern load` adds this entry to the auxiliary vector; its value says whether to trace. */
enum { AT_LOADED_BY_QUERN = 0x5175 };

enum { MESSAGE_SIZE = 1024 };

struct image {
  /* What to add to an address in the file to get the one in memory. */
  uintptr_t base;
  /* The memory that it takes, gaps included. */
  uintptr_t start, end;
  uintptr_t entry;
  const Elf64_Phdr *segments;
  unsigned segment_count;
  bool has_fixed_address;
};

/* Returns null, or the reason for failure, with nothing left mapped. `path` is for the trace. */
HIDDEN const char *__image_map(struct image *image, int file, const char *path);
HIDDEN const Elf64_Phdr *__image_segment(const struct image *image, unsigned type);
/* Whether a range of memory lies within one loaded segment that has all of the PF_ `flags`. */
HIDDEN bool __image_holds(const struct image *image, uintptr_t address, size_t size,
                          unsigned flags);

extern HIDDEN bool __loader_traces;

/* These formats know %s, and %x and %u of a uintptr_t. */
HIDDEN void __loader_format(char message[MESSAGE_SIZE], const char *format, ...);
/* Writes a line to standard error. */
HIDDEN void __loader_print(const char *format, ...);

#define TRACE(...) (__loader_traces ? __loader_print("load: " __VA_ARGS__) : (void)0)

/* These are in the CPU's loader.S. */

/* Where an unbound PLT entry goes. Calls __bind_on_first_call, then the function that it found. */
HIDDEN void __cpu_lazy_binder(void);
/* The function of a TLS descriptor whose second word is the offset from the thread pointer. */
HIDDEN void __cpu_tls_descriptor(void);
/* Starts a program with the registers as the kernel would set them. */
HIDDEN _Noreturn void __cpu_enter_program(uintptr_t entry, void *stack);
