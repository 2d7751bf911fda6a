/* Everything that the library's C code needs to know about x86-64. Each port has a folder like
 * this one, with the same names in it. */
#pragma once

#include "cpu/threads.h"

#define CPU_RELATIVE_RELOCATION R_X86_64_RELATIVE
#define CPU_INDIRECT_RELOCATION R_X86_64_IRELATIVE
/* Thread-local variables lie below the thread pointer, which points at the thread's record. */
#define CPU_TLS_IS_BELOW 1
#define CPU_VDSO_CLOCK_GETTIME "__vdso_clock_gettime"
/* The kernel wants to be told what a signal handler returns to. */
#define CPU_SIGACTION_RESTORER __cpu_return_from_signal

/* Where makecontext leaves things for __cpu_start_context. */
#define CPU_REGISTER_ARGUMENTS 6
#define CPU_CONTEXT_STACK gregs[REG_RSP]
#define CPU_CONTEXT_CODE gregs[REG_RIP]
#define CPU_CONTEXT_FUNCTION gregs[REG_R12]
#define CPU_CONTEXT_SUCCESSOR gregs[REG_RBX]

static inline long cpu_syscall(long number, long a, long b, long c, long d, long e, long f) {
  register long fourth __asm__("r10") = d;
  register long fifth __asm__("r8") = e;
  register long sixth __asm__("r9") = f;
  long result;
  __asm__ volatile("syscall"
                   : "=a"(result)
                   : "a"(number), "D"(a), "S"(b), "d"(c), "r"(fourth), "r"(fifth), "r"(sixth)
                   : "rcx", "r11", "memory");
  return result;
}

static inline void *cpu_thread_pointer(void) {
  void *pointer;
  __asm__("mov %%fs:0, %0" : "=r"(pointer));
  return pointer;
}

/* Tells the processor that this is a spin loop. */
static inline void cpu_relax(void) {
  __asm__ volatile("pause" ::: "memory");
}

/* One bit for each of the 16 bytes at `block` that equals `byte`. */
static inline unsigned cpu_match_bytes(const void *block, unsigned char byte) {
  unsigned mask;
  __asm__("movd %k2, %%xmm0; pshufd $0, %%xmm0, %%xmm0; movdqu %1, %%xmm1;"
          "pcmpeqb %%xmm0, %%xmm1; pmovmskb %%xmm1, %0"
          : "=r"(mask)
          : "m"(*(const char(*)[16])block), "r"(byte * 0x01010101u)
          : "xmm0", "xmm1");
  return mask;
}

HIDDEN void __cpu_detect_features(void);
HIDDEN void __cpu_return_from_signal(void);

static inline void cpu_detect_features(void) {
  __cpu_detect_features();
}
