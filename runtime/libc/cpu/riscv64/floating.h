/* What the mathematical library needs to know about RISC-V: its floating-point environment, which
 * has no traps, and its instructions. */
#pragma once

#include "internal/libc.h"
#include <fenv.h>

#define CPU_DEFAULT_ENVIRONMENT 0
#define ROUNDING_SHIFT 5

static inline fenv_t cpu_get_environment(void) {
  fenv_t state;
  __asm__ volatile("frcsr %0" : "=r"(state));
  return state;
}

static inline void cpu_set_environment(fenv_t state) {
  __asm__ volatile("fscsr %0" ::"r"(state) : "memory");
}

static inline int cpu_flags(fenv_t state) {
  return state & FE_ALL_EXCEPT;
}

static inline fenv_t cpu_with_flags(fenv_t state, int flags) {
  return (state & ~FE_ALL_EXCEPT) | flags;
}

static inline int cpu_rounding(fenv_t state) {
  return state >> ROUNDING_SHIFT;
}

static inline fenv_t cpu_with_rounding(fenv_t state, int mode) {
  return cpu_flags(state) | mode << ROUNDING_SHIFT;
}

#define cpu_traps(state) ((state) & 0)
#define cpu_with_traps(state, traps) (state)

/* Rounding through an integer register would raise the inexact exception. */
#define CPU_HAS_ROUNDING false
#define CPU_FLOOR(x)
#define CPU_CEIL(x)
#define CPU_TRUNC(x)
#define CPU_ROUNDEVEN(x)
#define CPU_NEARBYINT(x)

/* It takes floats or doubles, and changes x in place. */
#define CPU_HAS_FMA true
#define CPU_FMA(x, y, z)                                                     \
  do {                                                                       \
    if (sizeof(x) == sizeof(float))                                          \
      __asm__ volatile("fmadd.s %0, %0, %1, %2" : "+f"(x) : "f"(y), "f"(z)); \
    else                                                                     \
      __asm__ volatile("fmadd.d %0, %0, %1, %2" : "+f"(x) : "f"(y), "f"(z)); \
  } while (0)
