/* The parts of the loader and the dynamic linker that cannot be written in C. See dynamic/image.h. */
#include "cpu/functions.h"

#define FRAME_SIZE 144

/* The PLT has put the module in t0, and eight times the relocation's index in t1. */
HIDDEN_FUNCTION(__cpu_lazy_binder)
  addi sp, sp, -FRAME_SIZE
  sd ra, 128(sp)
  .irp number, 0, 1, 2, 3, 4, 5, 6, 7
  sd a\number, 8*\number(sp)
  fsd fa\number, 64+8*\number(sp)
  .endr
  mv a0, t0
  srli a1, t1, 3
  call __bind_on_first_call
  mv t1, a0
  .irp number, 0, 1, 2, 3, 4, 5, 6, 7
  ld a\number, 8*\number(sp)
  fld fa\number, 64+8*\number(sp)
  .endr
  ld ra, 128(sp)
  addi sp, sp, FRAME_SIZE
  jr t1
END(__cpu_lazy_binder)

/* Its return address is in t0. */
HIDDEN_FUNCTION(__cpu_tls_descriptor)
  ld a0, 8(a0)
  jr t0
END(__cpu_tls_descriptor)

HIDDEN_FUNCTION(__cpu_enter_program)
  mv sp, a1
  mv t1, a0
  /* Start-up code takes a0 as a function to call at exit, and s0 as the end of the frames. */
  li a0, 0
  li s0, 0
  li ra, 0
  jr t1
END(__cpu_enter_program)
