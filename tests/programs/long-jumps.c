#include "check.h"

#include <setjmp.h>

static jmp_buf buffer;
static void *builtin_buffer[5];

__attribute__((noinline)) static void jump(int value) {
  longjmp(buffer, value);
}

__attribute__((noinline)) static void builtin_jump(void) {
  __builtin_longjmp(builtin_buffer, 1);
}

int main(void) {
  volatile int visits = 0;
  int unchanged = OPAQUE(42);
  if (setjmp(buffer) < 3) jump(++visits);
  CHECK(visits == 3 && unchanged == 42);
  if (__builtin_setjmp(builtin_buffer) == 0) {
    visits++;
    builtin_jump();
  }
  CHECK(visits == 4 && unchanged == 42);
}
