/* The one way into the kernel. Only calls that every Linux port has are used (openat, not open). */
#pragma once

#include "cpu.h"
#include "internal/libc.h"
#include <errno.h>
#include <sys/syscall.h>

#define SIX_WORDS(a, b, c, d, e, f, ...) \
  (long)(a), (long)(b), (long)(c), (long)(d), (long)(e), (long)(f)
#define PADDED(...) SIX_WORDS(__VA_ARGS__ __VA_OPT__(, ) 0, 0, 0, 0, 0, 0, 0)

/* Yields the kernel's own result: a failure is a negated error number, and errno is untouched. */
#define KERNEL(name, ...) cpu_syscall(SYS_##name, PADDED(__VA_ARGS__))
/* The same for a call that may block, and is therefore a point where a thread can be cancelled. */
#define BLOCKING_KERNEL(name, ...) __blocking_syscall(SYS_##name, PADDED(__VA_ARGS__))
/* These two follow C's convention: a failure sets errno and yields -1. */
#define SYSCALL(name, ...) __syscall_result(cpu_syscall(SYS_##name, PADDED(__VA_ARGS__)))
#define BLOCKING_SYSCALL(name, ...) \
  __syscall_result(__blocking_syscall(SYS_##name, PADDED(__VA_ARGS__)))

#define KERNEL_SIGSET_SIZE 8

static inline bool is_kernel_error(long result) {
  return (unsigned long)result > -4096UL;
}

HIDDEN long __syscall_result(long result);
HIDDEN long __blocking_syscall(long number, long a, long b, long c, long d, long e, long f);
