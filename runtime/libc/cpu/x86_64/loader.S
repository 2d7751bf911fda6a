/* The parts of the loader and the dynamic linker that cannot be written in C. See dynamic/image.h. */
#include "assembly.h"

/* The PLT has pushed the relocation's index, then the module. The caller's arguments must survive;
 * the upper halves of wide vectors do, since binding uses no AVX instruction. */
HIDDEN_FUNCTION(__cpu_lazy_binder)
  push %rax
  push %rdi
  push %rsi
  push %rdx
  push %rcx
  push %r8
  push %r9
  push %r10
  push %rbp
  mov %rsp, %rbp
  sub $128, %rsp
  and $-16, %rsp
  .irp number, 0, 1, 2, 3, 4, 5, 6, 7
  movaps %xmm\number, 16*\number(%rsp)
  .endr
  mov 72(%rbp), %rdi
  mov 80(%rbp), %rsi
  call __bind_on_first_call
  mov %rax, %r11
  .irp number, 0, 1, 2, 3, 4, 5, 6, 7
  movaps 16*\number(%rsp), %xmm\number
  .endr
  leave
  pop %r10
  pop %r9
  pop %r8
  pop %rcx
  pop %rdx
  pop %rsi
  pop %rdi
  pop %rax
  add $16, %rsp
  jmp *%r11
END(__cpu_lazy_binder)

HIDDEN_FUNCTION(__cpu_tls_descriptor)
  mov 8(%rax), %rax
  ret
END(__cpu_tls_descriptor)

HIDDEN_FUNCTION(__cpu_enter_program)
  mov %rsi, %rsp
  mov %rdi, %r11
  /* Start-up code takes %rdx as a function to call at exit, and %rbp as the end of the frames. */
  .irp register, eax, ebx, ecx, edx, esi, edi, ebp, r8d, r9d, r10d, r12d, r13d, r14d, r15d
  xor %\register, %\register
  .endr
  jmp *%r11
END(__cpu_enter_program)
