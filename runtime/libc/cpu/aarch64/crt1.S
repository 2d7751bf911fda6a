/* The entry point of every executable. */
#include "cpu/functions.h"

FUNCTION(_start)
  mov x29, 0
  mov x30, 0
  adr x0, .Lmain
  mov x1, sp
  b __libc_start_main
/* Unlike an address in the GOT, this one is right before relocation. */
.Lmain:
  b main
END(_start)
