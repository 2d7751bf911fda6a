/* WebAssembly always rounds to nearest, and records no exceptions. */
#ifndef _BITS_WASM32_FENV_H
#define _BITS_WASM32_FENV_H

#define FE_ALL_EXCEPT 0
#define FE_TONEAREST 0

typedef unsigned fenv_t;

#endif
