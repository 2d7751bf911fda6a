/* Saving and resuming contexts. The offsets are those of ucontext_t. */
#include "cpu/functions.h"
#include "preserved.h"
#include <sys/syscall.h>

#define SIGNAL_MASK 40
#define REGISTER(number) 176 + 8 * number
#define FLOATS 432
#define CONTROL 688
#define SIG_SETMASK 2

/* The first slot is the program counter's, which here is the return address. */
#define MOVE_ALL(integer, float, base) \
  integer ra, REGISTER(0)(base); integer s0, REGISTER(8)(base); integer s1, REGISTER(9)(base); \
  MOVE_UPPER_INTEGERS(integer, base, REGISTER(18)); MOVE_FLOATS(float, base, FLOATS); \
  integer sp, REGISTER(2)(base)

/* All three functions are this one: it saves into a0 and resumes a1, where those are not null. */
FUNCTION(getcontext)
  li a1, 0
  j .Lswap
ENTRY(setcontext)
  mv a1, a0
  li a0, 0
ENTRY(swapcontext)
.Lswap:
  li a2, 0
  beqz a0, 1f
  MOVE_ALL(sd, fsd, a0)
  frcsr a3
  sw a3, CONTROL(a0)
  addi a2, a0, SIGNAL_MASK
1:
  mv a4, a1
  beqz a1, 2f
  addi a1, a1, SIGNAL_MASK
2:
  li a0, SIG_SETMASK
  li a3, 8
  li a7, SYS_rt_sigprocmask
  ecall
  beqz a4, 3f
  lw a3, CONTROL(a4)
  fscsr a3
  MOVE_ALL(ld, fld, a4)
3:
  ret
END(getcontext)

/* Where a new context starts. makecontext has put the arguments on the stack, the function in s2
 * and the successor in s1. */
HIDDEN_FUNCTION(__cpu_start_context)
  .irp number, 0, 1, 2, 3, 4, 5, 6, 7
  ld a\number, 8*\number(sp)
  .endr
  addi sp, sp, 64
  jalr s2
  mv a0, s1
  beqz a0, 1f
  tail setcontext
1:
  tail exit
END(__cpu_start_context)
