/* The entry point of every executable. */
#include "cpu/functions.h"

/* Linkers that shorten accesses near this symbol define it. */
.weak __global_pointer$
.hidden __global_pointer$

FUNCTION(_start)
  .option push
  .option norelax
  lla gp, __global_pointer$
  .option pop
  li s0, 0
  li ra, 0
  lla a0, .Lmain
  mv a1, sp
  tail __libc_start_main
/* Unlike an address in the GOT, this one is right before relocation. */
.Lmain:
  tail main
END(_start)
