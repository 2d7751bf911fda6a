// Makes code that a program has written visible to the processor's instruction fetch.
#include "support.h"

#ifdef __aarch64__
ROUTINE void __clear_cache(void *start, void *end) {
  uint64_t cache_type;
  __asm__("mrs %0, ctr_el0" : "=r"(cache_type));
  uintptr_t data_line = 4u << (cache_type >> 16 & 15), code_line = 4u << (cache_type & 15);
  for (uintptr_t at = (uintptr_t)start & -data_line; at < (uintptr_t)end; at += data_line)
    __asm__ volatile("dc cvau, %0" : : "r"(at) : "memory");
  __asm__ volatile("dsb ish" : : : "memory");
  for (uintptr_t at = (uintptr_t)start & -code_line; at < (uintptr_t)end; at += code_line)
    __asm__ volatile("ic ivau, %0" : : "r"(at) : "memory");
  __asm__ volatile("dsb ish; isb" : : : "memory");
}
#elif defined __riscv
// `fence.i` reaches only the core that runs it, so the kernel is asked to reach them all.
ROUTINE void __clear_cache(void *start, void *end) {
  enum { RISCV_FLUSH_ICACHE = 259 };

  register void *first __asm__("a0") = start, *last __asm__("a1") = end;
  register long flags __asm__("a2") = 0, number __asm__("a7") = RISCV_FLUSH_ICACHE;
  __asm__ volatile("ecall" : "+r"(first) : "r"(last), "r"(flags), "r"(number) : "memory");
}
#endif
