/* Prepares a context for the CPU's context_switch.S. */
#include "cpu.h"
#include <stdarg.h>
#include <ucontext.h>

HIDDEN void __cpu_start_context(void);

void makecontext(ucontext_t *context, void (*function)(void), int count, ...) {
  uintptr_t top = (uintptr_t)context->uc_stack.ss_sp + context->uc_stack.ss_size;
  greg_t *arguments = (greg_t *)((top - MAX(count, CPU_REGISTER_ARGUMENTS) * sizeof(greg_t)) & -16);
  va_list list;
  va_start(list, count);
  for (int index = 0; index < count; index++) arguments[index] = va_arg(list, greg_t);
  va_end(list);
  context->uc_mcontext.CPU_CONTEXT_STACK = (greg_t)arguments;
  context->uc_mcontext.CPU_CONTEXT_CODE = (greg_t)__cpu_start_context;
  context->uc_mcontext.CPU_CONTEXT_FUNCTION = (greg_t)function;
  context->uc_mcontext.CPU_CONTEXT_SUCCESSOR = (greg_t)context->uc_link;
}
