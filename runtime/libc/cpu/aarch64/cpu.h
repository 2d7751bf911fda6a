/* Everything that the library's C code needs to know about AArch64. */
#pragma once

#include "cpu/portable/words.h"
#include "cpu/threads.h"

#define CPU_RELATIVE_RELOCATION R_AARCH64_RELATIVE
#define CPU_INDIRECT_RELOCATION R_AARCH64_IRELATIVE
/* Thread-local variables start this far above the thread pointer. */
#define CPU_TLS_IS_BELOW 0
#define CPU_TLS_GAP 16
#define CPU_VDSO_CLOCK_GETTIME "__kernel_clock_gettime"
#define CPU_SIGACTION_RESTORER __cpu_return_from_signal

/* Where makecontext leaves things for __cpu_start_context. */
#define CPU_REGISTER_ARGUMENTS 8
#define CPU_CONTEXT_STACK sp
#define CPU_CONTEXT_CODE regs[30]
#define CPU_CONTEXT_FUNCTION regs[20]
#define CPU_CONTEXT_SUCCESSOR regs[19]

static inline long cpu_syscall(long number, long a, long b, long c, long d, long e, long f) {
  register long call __asm__("x8") = number, first __asm__("x0") = a;
  register long second __asm__("x1") = b, third __asm__("x2") = c, fourth __asm__("x3") = d;
  register long fifth __asm__("x4") = e, sixth __asm__("x5") = f;
  __asm__ volatile("svc 0"
                   : "+r"(first)
                   : "r"(call), "r"(second), "r"(third), "r"(fourth), "r"(fifth), "r"(sixth)
                   : "memory");
  return first;
}

static inline void *cpu_thread_pointer(void) {
  void *pointer;
  __asm__("mrs %0, tpidr_el0" : "=r"(pointer));
  return pointer;
}

/* Tells the processor that this is a spin loop. */
static inline void cpu_relax(void) {
  __asm__ volatile("yield" ::: "memory");
}

static inline void cpu_detect_features(void) {}

HIDDEN void __cpu_return_from_signal(void);
