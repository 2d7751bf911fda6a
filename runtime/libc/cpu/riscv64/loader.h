/* What the loader and the dynamic linker need to know about RISC-V. */
#pragma once

#include <elf.h>

#define CPU_MACHINE EM_RISCV
#define CPU_NAME "RISC-V"

enum {
  RELOCATION_NONE = R_RISCV_NONE,
  RELOCATION_POINTER = R_RISCV_64,
  RELOCATION_COPY = R_RISCV_COPY,
  /* There is no such type: slots hold plain pointers. */
  RELOCATION_ADDRESS_SLOT = -1,
  RELOCATION_JUMP_SLOT = R_RISCV_JUMP_SLOT,
  RELOCATION_RELATIVE = R_RISCV_RELATIVE,
  RELOCATION_INDIRECT = R_RISCV_IRELATIVE,
  RELOCATION_TLS_MODULE = R_RISCV_TLS_DTPMOD64,
  RELOCATION_TLS_MODULE_OFFSET = R_RISCV_TLS_DTPREL64,
  RELOCATION_TLS_THREAD_OFFSET = R_RISCV_TLS_TPREL64,
  RELOCATION_TLS_DESCRIPTOR = R_RISCV_TLSDESC,
};

/* How far into its block a module's thread-local offsets count from. */
enum { TLS_OFFSET_BIAS = 0x800 };

/* The words at the start of .got.plt through which the PLT reaches the dynamic linker. */
enum { PLT_BINDER_SLOT = 0, PLT_MODULE_SLOT = 1 };
