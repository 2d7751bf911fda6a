/* What the mathematical library needs to know about x86-64: its floating-point environment, and
 * the instructions that only some processors have.
 *
 * There are two units, SSE and x87. Modes are set in both. A flag counts if either has it, and is
 * only ever set in SSE, where doing so cannot trap. */
#pragma once

#include "internal/libc.h"
#include <fenv.h>

#define CPU_DEFAULT_ENVIRONMENT ((fenv_t){0x1f80, 0x37f})
#define X87_ROUNDING_BITS 0xc00
/* How far to the left of x87's bits SSE keeps the same ones. */
#define SSE_ROUNDING_SHIFT 3
#define SSE_MASK_SHIFT 7

static inline fenv_t cpu_get_environment(void) {
  fenv_t state;
  unsigned short status;
  __asm__ volatile("stmxcsr %0; fnstcw %1; fnstsw %2"
                   : "=m"(state.__mxcsr), "=m"(state.__x87_control), "=m"(status));
  state.__mxcsr |= status & FE_ALL_EXCEPT;
  return state;
}

static inline void cpu_set_environment(fenv_t state) {
  __asm__ volatile("fnclex; ldmxcsr %0; fldcw %1" ::"m"(state.__mxcsr), "m"(state.__x87_control)
                   : "memory");
}

static inline int cpu_flags(fenv_t state) {
  return state.__mxcsr & FE_ALL_EXCEPT;
}

static inline fenv_t cpu_with_flags(fenv_t state, int flags) {
  state.__mxcsr = (state.__mxcsr & ~FE_ALL_EXCEPT) | flags;
  return state;
}

static inline int cpu_rounding(fenv_t state) {
  return state.__mxcsr >> SSE_ROUNDING_SHIFT & X87_ROUNDING_BITS;
}

static inline fenv_t cpu_with_rounding(fenv_t state, int mode) {
  state.__mxcsr &= ~(X87_ROUNDING_BITS << SSE_ROUNDING_SHIFT);
  state.__mxcsr |= mode << SSE_ROUNDING_SHIFT;
  state.__x87_control = (state.__x87_control & ~X87_ROUNDING_BITS) | mode;
  return state;
}

/* The exceptions that raise SIGFPE. */
static inline int cpu_traps(fenv_t state) {
  return ~state.__mxcsr >> SSE_MASK_SHIFT & FE_ALL_EXCEPT;
}

static inline fenv_t cpu_with_traps(fenv_t state, int traps) {
  state.__mxcsr = (state.__mxcsr | FE_ALL_EXCEPT << SSE_MASK_SHIFT) & ~(traps << SSE_MASK_SHIFT);
  state.__x87_control = (state.__x87_control | FE_ALL_EXCEPT) & ~traps;
  return state;
}

/* A bitwise AND, without a trip through the integer registers. */
static inline double cpu_mask_double(double x, uint64_t mask) {
  union {
    uint64_t bits;
    double value;
  } operand = {mask};

  __asm__("andps %1, %0" : "+x"(x) : "x"(operand.value));
  return x;
}

/* The start-up code sets this only if there are SSE 4.1 and FMA too. */
extern HIDDEN bool __cpu_has_avx2;

/* Whether the macros below may be used. They take floats or doubles, and change x in place. */
#define CPU_HAS_ROUNDING __cpu_has_avx2
#define CPU_HAS_FMA __cpu_has_avx2

#define CPU_FLOOR(x) SSE_ROUND(x, 9)
#define CPU_CEIL(x) SSE_ROUND(x, 10)
#define CPU_TRUNC(x) SSE_ROUND(x, 11)
#define CPU_ROUNDEVEN(x) SSE_ROUND(x, 8)
#define CPU_NEARBYINT(x) SSE_ROUND(x, 12)

#define SSE_ROUND(x, mode)                                      \
  do {                                                          \
    if (sizeof(x) == sizeof(float))                             \
      __asm__ volatile("roundss $" #mode ", %0, %0" : "+x"(x)); \
    else                                                        \
      __asm__ volatile("roundsd $" #mode ", %0, %0" : "+x"(x)); \
  } while (0)

#define CPU_FMA(x, y, z)                                                     \
  do {                                                                       \
    if (sizeof(x) == sizeof(float))                                          \
      __asm__ volatile("vfmadd213ss %2, %1, %0" : "+x"(x) : "x"(y), "x"(z)); \
    else                                                                     \
      __asm__ volatile("vfmadd213sd %2, %1, %0" : "+x"(x) : "x"(y), "x"(z)); \
  } while (0)
