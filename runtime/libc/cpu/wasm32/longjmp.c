/* Non-local jumps. The compiler expands setjmp into a handler for the exception thrown here. */
#include "internal/libc.h"
#include <setjmp.h>

enum { VALUE_WORD = 2, LONGJMP_TAG = 1 };

void longjmp(jmp_buf target, int value) {
  target->__registers[VALUE_WORD] = value ? value : 1;
  __builtin_wasm_throw(LONGJMP_TAG, target);
  __builtin_unreachable();
}

ALIAS(_longjmp, longjmp);
ALIAS(siglongjmp, longjmp);
