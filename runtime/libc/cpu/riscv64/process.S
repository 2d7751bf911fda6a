/* Threads, processes and signals: the steps that cannot be written in C. See cpu/threads.h. */
#include "cpu/functions.h"
#include <sys/syscall.h>

/* CLONE_VM, CLONE_VFORK and SIGCHLD. */
#define VFORK_FLAGS 0x4111

HIDDEN_FUNCTION(__cpu_set_thread_pointer)
  mv tp, a0
  ret
END(__cpu_set_thread_pointer)

HIDDEN_FUNCTION(__cpu_clone)
  /* The child starts with a copy of the registers. */
  mv t1, a0
  mv t2, a3
  mv a0, a2
  andi a1, a1, -16
  mv a2, a4
  mv a3, a5
  mv a4, a6
  li a7, SYS_clone
  ecall
  beqz a0, 1f
  ret
1:
  li s0, 0
  mv a0, t2
  jalr t1
  li a7, SYS_exit
  ecall
END(__cpu_clone)

HIDDEN_FUNCTION(__cpu_unmap_and_exit)
  li a7, SYS_munmap
  ecall
  li a0, 0
  li a7, SYS_exit
  ecall
END(__cpu_unmap_and_exit)

FUNCTION(vfork)
  li a0, VFORK_FLAGS
  li a1, 0
  li a7, SYS_clone
  ecall
  tail __syscall_result
END(vfork)
