/* A context, on Linux's newer ports. The CPU's header has defined mcontext_t. */
#ifndef _BITS_GENERIC_CONTEXT_H
#define _BITS_GENERIC_CONTEXT_H

typedef struct ucontext_t {
  unsigned long uc_flags;
  struct ucontext_t *uc_link;
  stack_t uc_stack;
  sigset_t uc_sigmask;
  mcontext_t uc_mcontext;
} ucontext_t;

#endif
