/* The entry point of every executable. */
#include "assembly.h"

FUNCTION(_start)
  xor %ebp, %ebp
  mov main@GOTPCREL(%rip), %rdi
  mov %rsp, %rsi
  and $-16, %rsp
  call __libc_start_main@PLT
  hlt
END(_start)
