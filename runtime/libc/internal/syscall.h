/* The one way into the system. Only calls that every Linux port has are used (openat, not open).
 * On WASI each is a function of wasi/calls.h, so every argument must be given, with its type. */
#pragma once

#include "cpu.h"
#include "internal/libc.h"
#include <bits/types.h>
#include <errno.h>

#ifdef __wasi__
#include "wasi/calls.h"

/* A call that WASI lacks stays undefined, and the build drops whatever needs it. */
#define ENTER(name, ...)          \
  ({                              \
    extern long __system##name(); \
    __system##name(__VA_ARGS__);  \
  })
#define ENTER_BLOCKING ENTER
#else
#include <sys/syscall.h>

#define SIX_WORDS(a, b, c, d, e, f, ...) \
  (long)(a), (long)(b), (long)(c), (long)(d), (long)(e), (long)(f)
#define PADDED(...) SIX_WORDS(__VA_ARGS__ __VA_OPT__(, ) 0, 0, 0, 0, 0, 0, 0)
#define ENTER(name, ...) cpu_syscall(SYS##name, PADDED(__VA_ARGS__))
#define ENTER_BLOCKING(name, ...) __blocking_syscall(SYS##name, PADDED(__VA_ARGS__))

HIDDEN long __blocking_syscall(long number, long a, long b, long c, long d, long e, long f);
#endif

/* Yields the kernel's own result: a failure is a negated error number, and errno is untouched. */
#define KERNEL(name, ...) ENTER(_##name, __VA_ARGS__)
/* The same for a call that may block, and is therefore a point where a thread can be cancelled. */
#define BLOCKING_KERNEL(name, ...) ENTER_BLOCKING(_##name, __VA_ARGS__)
/* These two follow C's convention: a failure sets errno and yields -1. */
#define SYSCALL(name, ...) __syscall_result(ENTER(_##name, __VA_ARGS__))
#define BLOCKING_SYSCALL(name, ...) __syscall_result(ENTER_BLOCKING(_##name, __VA_ARGS__))

#define KERNEL_SIGSET_SIZE 8
#define SIGNAL_BIT(number) (UINT64_C(1) << ((number) - 1))

struct kernel_sigaction {
  void (*handler)(int);
  unsigned long flags;
#ifdef CPU_SIGACTION_RESTORER
  void (*restorer)(void);
#endif
  uint64_t mask;
};

static inline bool is_kernel_error(long result) {
  return (unsigned long)result > -4096UL;
}

HIDDEN long __syscall_result(long result);

/* lseek, whose result alone may be wider than a long. */
static inline __off_t system_seek(int descriptor, __off_t offset, int origin) {
#ifdef __wasi__
  return SYSCALL(llseek, descriptor, offset, &offset, origin) ? -1 : offset;
#else
  return SYSCALL(lseek, descriptor, offset, origin);
#endif
}
