/* Saving and resuming contexts. The offsets are those of ucontext_t. */
#include "assembly.h"
#include <sys/syscall.h>

#define REGISTER(index) (40 + 8 * index)
#define STACK_POINTER REGISTER(15)
#define INSTRUCTION_POINTER REGISTER(16)
#define SSE_CONTROL 232
#define X87_CONTROL 236
#define SIGNAL_MASK 296
#define SIG_SETMASK 2

#define SAVE(name, index) mov name, REGISTER(index)(%rdi)
#define RESTORE(name, index) mov REGISTER(index)(%r8), name
#define EACH_PRESERVED(DO) \
  DO(%r12, 4); DO(%r13, 5); DO(%r14, 6); DO(%r15, 7); DO(%rbp, 10); DO(%rbx, 11)

/* All three functions are this one: it saves into %rdi and resumes %rsi, where those are not null. */
FUNCTION(getcontext)
  xor %esi, %esi
  jmp .Lswap
ENTRY(setcontext)
  mov %rdi, %rsi
  xor %edi, %edi
ENTRY(swapcontext)
.Lswap:
  xor %edx, %edx
  test %rdi, %rdi
  jz 1f
  EACH_PRESERVED(SAVE)
  lea 8(%rsp), %rax
  mov %rax, STACK_POINTER(%rdi)
  mov (%rsp), %rax
  mov %rax, INSTRUCTION_POINTER(%rdi)
  stmxcsr SSE_CONTROL(%rdi)
  fnstcw X87_CONTROL(%rdi)
  lea SIGNAL_MASK(%rdi), %rdx
1:
  mov %rsi, %r8
  lea SIGNAL_MASK(%rsi), %rax
  test %rsi, %rsi
  cmovnz %rax, %rsi
  mov $SIG_SETMASK, %edi
  mov $8, %r10d
  mov $SYS_rt_sigprocmask, %eax
  syscall
  test %r8, %r8
  jnz 2f
  ret
2:
  EACH_PRESERVED(RESTORE)
  ldmxcsr SSE_CONTROL(%r8)
  fldcw X87_CONTROL(%r8)
  mov INSTRUCTION_POINTER(%r8), %rcx
  mov STACK_POINTER(%r8), %rsp
  jmp *%rcx
END(getcontext)

/* Where a new context starts. makecontext has put the arguments on the stack, the function in %r12
 * and the successor in %rbx. */
HIDDEN_FUNCTION(__cpu_start_context)
  pop %rdi
  pop %rsi
  pop %rdx
  pop %rcx
  pop %r8
  pop %r9
  call *%r12
  mov %rbx, %rdi
  test %rdi, %rdi
  jnz setcontext
  call exit
END(__cpu_start_context)
