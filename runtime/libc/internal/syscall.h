/* The one way into the kernel. Only calls that every Linux port has are used (openat, not open). */
#pragma once

#include "cpu.h"
#include "internal/libc.h"
#include <errno.h>
#include <sys/syscall.h>

#define CALL_PADDED(function, number, a, b, c, d, e, f, ...) \
  function(number, (long)(a), (long)(b), (long)(c), (long)(d), (long)(e), (long)(f))

/* Yields the kernel's own result: a failure is a negated error number, and errno is untouched. */
#define KERNEL(name, ...) CALL_PADDED(cpu_syscall, SYS_##name, ##__VA_ARGS__, 0, 0, 0, 0, 0, 0, 0)
/* The same for a call that may block, and is therefore a point where a thread can be cancelled. */
#define BLOCKING_KERNEL(name, ...) \
  CALL_PADDED(__blocking_syscall, SYS_##name, ##__VA_ARGS__, 0, 0, 0, 0, 0, 0, 0)
/* These two follow C's convention: a failure sets errno and yields -1. */
#define SYSCALL(name, ...) __syscall_result(KERNEL(name, ##__VA_ARGS__))
#define BLOCKING_SYSCALL(name, ...) __syscall_result(BLOCKING_KERNEL(name, ##__VA_ARGS__))

#define KERNEL_SIGSET_SIZE 8

static inline bool is_kernel_error(long result) {
  return (unsigned long)result > -4096UL;
}

HIDDEN long __syscall_result(long result);
HIDDEN long __blocking_syscall(long number, long a, long b, long c, long d, long e, long f);
