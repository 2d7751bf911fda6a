/* Threads, processes and signals: the steps that cannot be written in C. See cpu/threads.h. */
#include "cpu/functions.h"
#include <sys/syscall.h>

/* CLONE_VM, CLONE_VFORK and SIGCHLD. */
#define VFORK_FLAGS 0x4111

HIDDEN_FUNCTION(__cpu_set_thread_pointer)
  msr tpidr_el0, x0
  ret
END(__cpu_set_thread_pointer)

HIDDEN_FUNCTION(__cpu_clone)
  /* The child starts with a copy of the registers. */
  mov x9, x0
  mov x10, x3
  mov x0, x2
  and x1, x1, -16
  mov x2, x4
  mov x3, x5
  mov x4, x6
  mov x8, SYS_clone
  svc 0
  cbz x0, 1f
  ret
1:
  mov x29, 0
  mov x0, x10
  blr x9
  mov x8, SYS_exit
  svc 0
END(__cpu_clone)

HIDDEN_FUNCTION(__cpu_unmap_and_exit)
  mov x8, SYS_munmap
  svc 0
  mov x0, 0
  mov x8, SYS_exit
  svc 0
END(__cpu_unmap_and_exit)

/* Debuggers recognise a signal frame by exactly these instructions. */
HIDDEN_FUNCTION(__cpu_return_from_signal)
  mov x8, SYS_rt_sigreturn
  svc 0
END(__cpu_return_from_signal)

FUNCTION(vfork)
  mov x0, VFORK_FLAGS
  mov x1, 0
  mov x8, SYS_clone
  svc 0
  b __syscall_result
END(vfork)
