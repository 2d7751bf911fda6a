/* What the loader and the dynamic linker need to know about AArch64. */
#pragma once

#include <elf.h>

#define CPU_MACHINE EM_AARCH64
#define CPU_NAME "AArch64"

enum {
  RELOCATION_NONE = R_AARCH64_NONE,
  RELOCATION_POINTER = R_AARCH64_ABS64,
  RELOCATION_COPY = R_AARCH64_COPY,
  RELOCATION_ADDRESS_SLOT = R_AARCH64_GLOB_DAT,
  RELOCATION_JUMP_SLOT = R_AARCH64_JUMP_SLOT,
  RELOCATION_RELATIVE = R_AARCH64_RELATIVE,
  RELOCATION_INDIRECT = R_AARCH64_IRELATIVE,
  RELOCATION_TLS_MODULE = R_AARCH64_TLS_DTPMOD,
  RELOCATION_TLS_MODULE_OFFSET = R_AARCH64_TLS_DTPREL,
  RELOCATION_TLS_THREAD_OFFSET = R_AARCH64_TLS_TPREL,
  RELOCATION_TLS_DESCRIPTOR = R_AARCH64_TLSDESC,
};

/* How far into its block a module's thread-local offsets count from. */
enum { TLS_OFFSET_BIAS = 0 };

/* The words at the start of .got.plt through which the PLT reaches the dynamic linker. */
enum { PLT_MODULE_SLOT = 1, PLT_BINDER_SLOT = 2 };
