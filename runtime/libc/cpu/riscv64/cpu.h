/* Everything that the library's C code needs to know about RISC-V. */
#pragma once

#include "cpu/portable/words.h"
#include "cpu/threads.h"

#define CPU_RELATIVE_RELOCATION R_RISCV_RELATIVE
#define CPU_INDIRECT_RELOCATION R_RISCV_IRELATIVE
/* Thread-local variables start this far above the thread pointer. */
#define CPU_TLS_IS_BELOW 0
#define CPU_TLS_GAP 0
#define CPU_VDSO_CLOCK_GETTIME "__vdso_clock_gettime"

/* Where makecontext leaves things for __cpu_start_context. */
#define CPU_REGISTER_ARGUMENTS 8
#define CPU_CONTEXT_STACK __gregs[REG_SP]
#define CPU_CONTEXT_CODE __gregs[REG_PC]
#define CPU_CONTEXT_FUNCTION __gregs[REG_S2]
#define CPU_CONTEXT_SUCCESSOR __gregs[REG_S1]

static inline long cpu_syscall(long number, long a, long b, long c, long d, long e, long f) {
  register long call __asm__("a7") = number, first __asm__("a0") = a;
  register long second __asm__("a1") = b, third __asm__("a2") = c, fourth __asm__("a3") = d;
  register long fifth __asm__("a4") = e, sixth __asm__("a5") = f;
  __asm__ volatile("ecall"
                   : "+r"(first)
                   : "r"(call), "r"(second), "r"(third), "r"(fourth), "r"(fifth), "r"(sixth)
                   : "memory");
  return first;
}

static inline void *cpu_thread_pointer(void) {
  void *pointer;
  __asm__("mv %0, tp" : "=r"(pointer));
  return pointer;
}

/* Tells the processor that this is a spin loop: `pause`, which older ones take for a fence. */
static inline void cpu_relax(void) {
  __asm__ volatile(".4byte 0x0100000f" ::: "memory");
}

static inline void cpu_detect_features(void) {}
