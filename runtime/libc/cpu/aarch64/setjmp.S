/* Non-local jumps. The layout is that of struct __jmp_buf_tag in <setjmp.h>. */
#include "cpu/functions.h"
#include "preserved.h"
#include <sys/syscall.h>

#define STACK_POINTER 96
#define FLOATS 104
#define HAS_MASK 168
#define MASK 176
#define SIG_SETMASK 2

FUNCTION(setjmp)
ENTRY(_setjmp)
  mov w1, 0
ENTRY(sigsetjmp)
  MOVE_INTEGERS(stp, x0, 0)
  MOVE_FLOATS(stp, x0, FLOATS)
  mov x2, sp
  str x2, [x0, STACK_POINTER]
  str w1, [x0, HAS_MASK]
  cbz w1, 1f
  add x2, x0, MASK
  mov x0, 0
  mov x1, 0
  mov x3, 8
  mov x8, SYS_rt_sigprocmask
  svc 0
1:
  mov w0, 0
  ret
END(setjmp)

FUNCTION(longjmp)
ENTRY(_longjmp)
ENTRY(siglongjmp)
  mov x9, x0
  mov w10, w1
  ldr w2, [x9, HAS_MASK]
  cbz w2, 1f
  mov x0, SIG_SETMASK
  add x1, x9, MASK
  mov x2, 0
  mov x3, 8
  mov x8, SYS_rt_sigprocmask
  svc 0
1:
  MOVE_INTEGERS(ldp, x9, 0)
  MOVE_FLOATS(ldp, x9, FLOATS)
  ldr x2, [x9, STACK_POINTER]
  mov sp, x2
  cmp w10, 0
  csinc w0, w10, wzr, ne
  ret
END(longjmp)
