/* Threads, processes and signals: the steps that cannot be written in C. See cpu/threads.h. */
#include "assembly.h"
#include <sys/syscall.h>

#define ARCH_SET_FS 0x1002

  .section .bss.__cpu_has_avx2, "aw", @nobits
  .globl __cpu_has_avx2
  .hidden __cpu_has_avx2
__cpu_has_avx2:
  .zero 1

HIDDEN_FUNCTION(__cpu_detect_features)
  push %rbx
  mov $1, %eax
  cpuid
  not %ecx
  test $0x18001000, %ecx /* AVX, xgetbv and FMA; such processors all have leaf 7. */
  jnz 1f
  xor %ecx, %ecx
  xgetbv
  not %eax
  test $6, %al /* The kernel saves the wide registers. */
  jnz 1f
  mov $7, %eax
  cpuid
  test $0x20, %bl
  setnz __cpu_has_avx2(%rip)
1:
  pop %rbx
  ret
END(__cpu_detect_features)

HIDDEN_FUNCTION(__cpu_set_thread_pointer)
  mov %rdi, %rsi
  mov $ARCH_SET_FS, %edi
  mov $SYS_arch_prctl, %eax
  syscall
  ret
END(__cpu_set_thread_pointer)

HIDDEN_FUNCTION(__cpu_clone)
  /* The child finds its routine and argument on its new stack. */
  and $-16, %rsi
  sub $16, %rsi
  mov %rdi, (%rsi)
  mov %rcx, 8(%rsi)
  mov %rdx, %rdi
  mov %r8, %rdx
  mov %r9, %r8
  mov 8(%rsp), %r10
  mov $SYS_clone, %eax
  syscall
  test %rax, %rax
  jz 1f
  ret
1:
  xor %ebp, %ebp
  pop %rax
  pop %rdi
  call *%rax
  mov %eax, %edi
  mov $SYS_exit, %eax
  syscall
END(__cpu_clone)

HIDDEN_FUNCTION(__cpu_unmap_and_exit)
  mov $SYS_munmap, %eax
  syscall
  xor %edi, %edi
  mov $SYS_exit, %eax
  syscall
END(__cpu_unmap_and_exit)

/* Debuggers recognise a signal frame by exactly these bytes. */
HIDDEN_FUNCTION(__cpu_return_from_signal)
  movq $SYS_rt_sigreturn, %rax
  syscall
END(__cpu_return_from_signal)

/* The child overwrites the shared stack, so the return address waits in a register. */
FUNCTION(vfork)
  pop %rdx
  mov $SYS_vfork, %eax
  syscall
  push %rdx
  mov %rax, %rdi
  jmp __syscall_result
END(vfork)
