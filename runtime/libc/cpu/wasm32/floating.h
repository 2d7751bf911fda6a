/* What the mathematical library needs to know about WebAssembly, whose environment never changes.
 */
#pragma once

#include "internal/libc.h"
#include <fenv.h>

/* <fenv.h> must not define what is unsupported, but the shared code speaks of these. */
enum { FE_INVALID = 0, FE_DIVBYZERO = 0, FE_OVERFLOW = 0, FE_UNDERFLOW = 0, FE_INEXACT = 0 };

enum { FE_DOWNWARD = 1, FE_UPWARD, FE_TOWARDZERO };

#define CPU_DEFAULT_ENVIRONMENT 0

#define cpu_get_environment() 0
#define cpu_set_environment(state) ((void)(state))
#define cpu_flags(state) ((state) & 0)
#define cpu_with_flags(state, flags) ((state) & (flags))
#define cpu_rounding(state) FE_TONEAREST
#define cpu_with_rounding(state, mode) (state)
#define cpu_traps(state) ((state) & 0)
#define cpu_with_traps(state, traps) (state)

#define CPU_HAS_ROUNDING true
#define CPU_HAS_FMA false

#define WASM_ROUND(x, name) \
  (x = sizeof(x) == sizeof(float) ? __builtin_##name##f(x) : __builtin_##name(x))
#define CPU_FLOOR(x) WASM_ROUND(x, floor)
#define CPU_CEIL(x) WASM_ROUND(x, ceil)
#define CPU_TRUNC(x) WASM_ROUND(x, trunc)
#define CPU_ROUNDEVEN(x) WASM_ROUND(x, rint)
#define CPU_NEARBYINT(x) WASM_ROUND(x, rint)
#define CPU_FMA(x, y, z)
