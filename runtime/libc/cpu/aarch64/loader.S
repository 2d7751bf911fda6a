/* The parts of the loader and the dynamic linker that cannot be written in C. See dynamic/image.h. */
#include "cpu/functions.h"

#define MOVE_ARGUMENTS(move) \
  move x0, x1, [sp]; move x2, x3, [sp, 16]; move x4, x5, [sp, 32]; move x6, x7, [sp, 48]; \
  move x8, x9, [sp, 64]; move q0, q1, [sp, 80]; move q2, q3, [sp, 112]; \
  move q4, q5, [sp, 144]; move q6, q7, [sp, 176]
#define FRAME_SIZE 208

/* The PLT has pushed the address of the function's slot and the return address. x16 points at the
 * binder's own slot, which follows the module's and precedes the first function's. */
HIDDEN_FUNCTION(__cpu_lazy_binder)
  sub sp, sp, FRAME_SIZE
  MOVE_ARGUMENTS(stp)
  ldur x0, [x16, -8]
  ldr x1, [sp, FRAME_SIZE]
  sub x1, x1, x16
  lsr x1, x1, 3
  sub x1, x1, 1
  bl __bind_on_first_call
  mov x17, x0
  MOVE_ARGUMENTS(ldp)
  add sp, sp, FRAME_SIZE
  ldp x16, x30, [sp], 16
  br x17
END(__cpu_lazy_binder)

HIDDEN_FUNCTION(__cpu_tls_descriptor)
  ldr x0, [x0, 8]
  ret
END(__cpu_tls_descriptor)

HIDDEN_FUNCTION(__cpu_enter_program)
  mov sp, x1
  mov x17, x0
  /* Start-up code takes x0 as a function to call at exit, and x29 as the end of the frames. */
  mov x0, 0
  mov x29, 0
  mov x30, 0
  br x17
END(__cpu_enter_program)
