#include "check.h"

static int is_zero(int value) {
  __asm__ goto("test %0, %0; jz %l[zero]" : : "r"(value) : "cc" : zero);
  return 0;
zero:
  return 1;
}

int main(void) {
  int sum = 1, memory = 5;
  __asm__("add %1, %0; add %2, %0" : "+r"(sum) : "m"(memory), "i"(10) : "cc");
  CHECK(sum == 16);
  __asm__("movl %[source], %[target]" : [target] "=m"(memory) : [source] "r"(sum));
  CHECK(memory == 16);
  unsigned long low, high;
  __asm__("mulq %3" : "=a"(low), "=d"(high) : "0"(1ul << 63), "rm"(6ul) : "cc");
  CHECK(low == 0 && high == 3);
  register long fixed __asm__("r10") = 9;
  __asm__("mov %%r10, %0" : "=r"(low) : "r"(fixed));
  CHECK(low == 9);
  __asm__("mov $5, %%edx; mov %%rdx, %0" : "=r"(low) : : "1");
  CHECK(low == 5 && __builtin_ia32_crc32qi(OPAQUE(0), 1) == 0xf26b8303);
  CHECK(__builtin_ia32_crc32di(0, OPAQUE(1ull << 56)) == 0xf26b8303);
  double real = 4;
  __asm__("sqrtsd %0, %0" : "+x"(real));
  CHECK(real == 2 && is_zero(0) && !is_zero(3));
}
