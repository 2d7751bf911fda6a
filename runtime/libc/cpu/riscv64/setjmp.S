/* Non-local jumps. The layout is that of struct __jmp_buf_tag in <setjmp.h>. */
#include "cpu/functions.h"
#include "preserved.h"
#include <sys/syscall.h>

#define HAS_MASK 208
#define MASK 216
#define SIG_SETMASK 2

#define MOVE_ALL(integer, float, base) \
  integer s0, 0(base); integer s1, 8(base); MOVE_UPPER_INTEGERS(integer, base, 16); \
  MOVE_FLOATS(float, base, 112); integer ra, 96(base); integer sp, 104(base)

FUNCTION(setjmp)
ENTRY(_setjmp)
  li a1, 0
ENTRY(sigsetjmp)
  MOVE_ALL(sd, fsd, a0)
  sw a1, HAS_MASK(a0)
  beqz a1, 1f
  addi a2, a0, MASK
  li a0, 0
  li a1, 0
  li a3, 8
  li a7, SYS_rt_sigprocmask
  ecall
1:
  li a0, 0
  ret
END(setjmp)

FUNCTION(longjmp)
ENTRY(_longjmp)
ENTRY(siglongjmp)
  mv a4, a0
  mv a5, a1
  lw a2, HAS_MASK(a4)
  beqz a2, 1f
  li a0, SIG_SETMASK
  addi a1, a4, MASK
  li a2, 0
  li a3, 8
  li a7, SYS_rt_sigprocmask
  ecall
1:
  MOVE_ALL(ld, fld, a4)
  seqz a0, a5 /* Zero becomes one. */
  add a0, a0, a5
  ret
END(longjmp)
