/* Non-local jumps. The layout is that of struct __jmp_buf_tag in <setjmp.h>. */
#include "assembly.h"
#include <sys/syscall.h>

#define HAS_MASK 64
#define MASK 72
#define SIG_SETMASK 2

FUNCTION(setjmp)
ENTRY(_setjmp)
  xor %esi, %esi
ENTRY(sigsetjmp)
  mov %rbx, (%rdi)
  mov %rbp, 8(%rdi)
  mov %r12, 16(%rdi)
  mov %r13, 24(%rdi)
  mov %r14, 32(%rdi)
  mov %r15, 40(%rdi)
  lea 8(%rsp), %rax
  mov %rax, 48(%rdi)
  mov (%rsp), %rax
  mov %rax, 56(%rdi)
  mov %esi, HAS_MASK(%rdi)
  test %esi, %esi
  jz 1f
  lea MASK(%rdi), %rdx
  xor %edi, %edi
  xor %esi, %esi
  mov $8, %r10d
  mov $SYS_rt_sigprocmask, %eax
  syscall
1:
  xor %eax, %eax
  ret
END(setjmp)

FUNCTION(longjmp)
ENTRY(_longjmp)
ENTRY(siglongjmp)
  mov %rdi, %r8
  mov %esi, %r9d
  cmpl $0, HAS_MASK(%r8)
  je 1f
  mov $SIG_SETMASK, %edi
  lea MASK(%r8), %rsi
  xor %edx, %edx
  mov $8, %r10d
  mov $SYS_rt_sigprocmask, %eax
  syscall
1:
  mov %r9d, %eax
  cmp $1, %eax /* Zero becomes one. */
  adc $0, %eax
  mov (%r8), %rbx
  mov 8(%r8), %rbp
  mov 16(%r8), %r12
  mov 24(%r8), %r13
  mov 32(%r8), %r14
  mov 40(%r8), %r15
  mov 56(%r8), %rdx
  mov 48(%r8), %rsp
  jmp *%rdx
END(longjmp)
