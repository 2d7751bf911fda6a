/* Saving and resuming contexts. The offsets are those of ucontext_t. */
#include "cpu/functions.h"
#include "preserved.h"
#include <sys/syscall.h>

#define SIGNAL_MASK 40
#define X19 336
#define STACK_POINTER 432
#define RESERVED 464
#define CONTROL 64
#define SIG_SETMASK 2

/* All three functions are this one: it saves into x0 and resumes x1, where those are not null. */
FUNCTION(getcontext)
  mov x1, 0
  b .Lswap
ENTRY(setcontext)
  mov x1, x0
  mov x0, 0
ENTRY(swapcontext)
.Lswap:
  mov x2, 0
  cbz x0, 1f
  MOVE_INTEGERS(stp, x0, X19)
  mov x3, sp
  str x3, [x0, STACK_POINTER]
  add x4, x0, RESERVED
  MOVE_FLOATS(stp, x4, 0)
  mrs x3, fpcr
  str x3, [x4, CONTROL]
  add x2, x0, SIGNAL_MASK
1:
  mov x9, x1
  cbz x1, 2f
  add x1, x1, SIGNAL_MASK
2:
  mov x0, SIG_SETMASK
  mov x3, 8
  mov x8, SYS_rt_sigprocmask
  svc 0
  cbz x9, 3f
  MOVE_INTEGERS(ldp, x9, X19)
  add x4, x9, RESERVED
  MOVE_FLOATS(ldp, x4, 0)
  ldr x3, [x4, CONTROL]
  msr fpcr, x3
  ldr x3, [x9, STACK_POINTER]
  mov sp, x3
3:
  ret
END(getcontext)

/* Where a new context starts. makecontext has put the arguments on the stack, the function in x20
 * and the successor in x19. */
HIDDEN_FUNCTION(__cpu_start_context)
  ldp x0, x1, [sp], 16
  ldp x2, x3, [sp], 16
  ldp x4, x5, [sp], 16
  ldp x6, x7, [sp], 16
  blr x20
  mov x0, x19
  cbz x0, 1f
  b setcontext
1:
  b exit
END(__cpu_start_context)
