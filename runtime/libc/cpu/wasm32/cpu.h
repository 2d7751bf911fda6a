/* Everything that the library's C code needs to know about WebAssembly. */
#pragma once

#include "cpu/portable/words.h"
#include "cpu/threads.h"

#define CPU_TLS_IS_BELOW 1

static inline void cpu_relax(void) {}
