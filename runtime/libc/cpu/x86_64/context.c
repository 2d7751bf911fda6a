/* Prepares a context for context_switch.S. */
#include "internal/libc.h"
#include <stdarg.h>
#include <ucontext.h>

enum { REGISTER_ARGUMENTS = 6 };

HIDDEN void __cpu_start_context(void);

void makecontext(ucontext_t *context, void (*function)(void), int count, ...) {
  uintptr_t top = (uintptr_t)context->uc_stack.ss_sp + context->uc_stack.ss_size;
  greg_t *arguments = (greg_t *)((top - MAX(count, REGISTER_ARGUMENTS) * sizeof(greg_t)) & -16);
  va_list list;
  va_start(list, count);
  for (int index = 0; index < count; index++) arguments[index] = va_arg(list, greg_t);
  va_end(list);
  greg_t *registers = context->uc_mcontext.gregs;
  registers[REG_RSP] = (greg_t)arguments;
  registers[REG_RIP] = (greg_t)__cpu_start_context;
  registers[REG_R12] = (greg_t)function;
  registers[REG_RBX] = (greg_t)context->uc_link;
}
