/* What the loader and the dynamic linker need to know about x86-64. */
#pragma once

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

/* How far into its block a module's thread-local offsets count from. */
enum { TLS_OFFSET_BIAS = 0 };

/* The words at the start of .got.plt through which the PLT reaches the dynamic linker. */
enum { PLT_MODULE_SLOT = 1, PLT_BINDER_SLOT = 2 };
