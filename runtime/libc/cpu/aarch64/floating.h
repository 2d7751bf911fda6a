/* What the mathematical library needs to know about AArch64: its floating-point environment, and
 * its instructions. */
#pragma once

#include "internal/libc.h"
#include <fenv.h>

#define CPU_DEFAULT_ENVIRONMENT ((fenv_t){0, 0})
/* How far to the left of a flag its trap's bit is. Most processors ignore those bits. */
#define TRAP_SHIFT 8

static inline fenv_t cpu_get_environment(void) {
  uint64_t control, status;
  __asm__ volatile("mrs %0, fpcr; mrs %1, fpsr" : "=r"(control), "=r"(status));
  return (fenv_t){control, status};
}

static inline void cpu_set_environment(fenv_t state) {
  __asm__ volatile("msr fpcr, %0; msr fpsr, %1" ::"r"((uint64_t)state.__fpcr),
                   "r"((uint64_t)state.__fpsr)
                   : "memory");
}

static inline int cpu_flags(fenv_t state) {
  return state.__fpsr & FE_ALL_EXCEPT;
}

static inline fenv_t cpu_with_flags(fenv_t state, int flags) {
  return (fenv_t){state.__fpcr, (state.__fpsr & ~FE_ALL_EXCEPT) | flags};
}

static inline int cpu_rounding(fenv_t state) {
  return state.__fpcr & FE_TOWARDZERO;
}

static inline fenv_t cpu_with_rounding(fenv_t state, int mode) {
  return (fenv_t){(state.__fpcr & ~FE_TOWARDZERO) | mode, state.__fpsr};
}

static inline int cpu_traps(fenv_t state) {
  return state.__fpcr >> TRAP_SHIFT & FE_ALL_EXCEPT;
}

static inline fenv_t cpu_with_traps(fenv_t state, int traps) {
  return (fenv_t){(state.__fpcr & ~(FE_ALL_EXCEPT << TRAP_SHIFT)) | traps << TRAP_SHIFT,
                  state.__fpsr};
}

/* The macros below take floats or doubles, and change x in place. */
#define CPU_HAS_ROUNDING true
#define CPU_HAS_FMA true

#define CPU_FLOOR(x) ROUND_WITH(x, "frintm")
#define CPU_CEIL(x) ROUND_WITH(x, "frintp")
#define CPU_TRUNC(x) ROUND_WITH(x, "frintz")
#define CPU_ROUNDEVEN(x) ROUND_WITH(x, "frintn")
#define CPU_NEARBYINT(x) ROUND_WITH(x, "frinti")

#define ROUND_WITH(x, instruction)                         \
  do {                                                     \
    if (sizeof(x) == sizeof(float))                        \
      __asm__ volatile(instruction " %s0, %s0" : "+w"(x)); \
    else                                                   \
      __asm__ volatile(instruction " %d0, %d0" : "+w"(x)); \
  } while (0)

#define CPU_FMA(x, y, z)                                                       \
  do {                                                                         \
    if (sizeof(x) == sizeof(float))                                            \
      __asm__ volatile("fmadd %s0, %s0, %s1, %s2" : "+w"(x) : "w"(y), "w"(z)); \
    else                                                                       \
      __asm__ volatile("fmadd %d0, %d0, %d1, %d2" : "+w"(x) : "w"(y), "w"(z)); \
  } while (0)
