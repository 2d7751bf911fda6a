/* What the loader and the dynamic linker need to know about x86-64. */
#pragma once

#include "internal/libc.h"
#include <elf.h>

#define CPU_MACHINE EM_X86_64
#define CPU_NAME "x86-64"

enum {
  RELOCATION_NONE = R_X86_64_NONE,
  RELOCATION_POINTER = R_X86_64_64,
  RELOCATION_COPY = R_X86_64_COPY,
  RELOCATION_ADDRESS_SLOT = R_X86_64_GLOB_DAT,
  RELOCATION_JUMP_SLOT = R_X86_64_JUMP_SLOT,
  RELOCATION_RELATIVE = R_X86_64_RELATIVE,
  RELOCATION_INDIRECT = R_X86_64_IRELATIVE,
  RELOCATION_TLS_MODULE = R_X86_64_DTPMOD64,
  RELOCATION_TLS_MODULE_OFFSET = R_X86_64_DTPOFF64,
  RELOCATION_TLS_THREAD_OFFSET = R_X86_64_TPOFF64,
  RELOCATION_TLS_DESCRIPTOR = R_X86_64_TLSDESC,
};

/* The words at the start of .got.plt through which the PLT reaches the dynamic linker. */
enum { PLT_MODULE_SLOT = 1, PLT_BINDER_SLOT = 2 };

/* Where an unbound PLT entry goes. Calls __bind_on_first_call, then the function that it found. */
HIDDEN void __cpu_lazy_binder(void);
/* The function of a TLS descriptor whose second word is the offset from the thread pointer. */
HIDDEN void __cpu_tls_descriptor(void);
/* Starts a program with the registers as the kernel would set them. */
HIDDEN _Noreturn void __cpu_enter_program(uintptr_t entry, void *stack);
