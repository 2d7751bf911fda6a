#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum colour { RED, GREEN = 5, BLUE = -1 };
typedef struct shape {
  const char *name;
  enum colour colour;
  unsigned filled : 1, layer : 4;
  union { double radius; int sides[2]; };
  struct shape *next;
  int (*area)(const struct shape *);
} Shape;

long created;
static float scale = 1.5f;
_Thread_local int depth = 7;

static int square(int side) {
  int result = side * side;
  if (result > 1000) abort(); // in square
  return result;
}

__attribute__((noinline)) int area(const Shape *shape) {
  return square(shape->sides[0]) + 1; // in area
}

__attribute__((noinline)) long total(Shape *list, int count, Shape copy) {
  static int calls;
  long sum = 0;
  calls++;
  for (int i = 0; i < count; i++) {
    int part = list[i].area(&list[i]); // in the loop
    sum += part;
    {
      char part[8];
      snprintf(part, sizeof part, "%d", i);
      puts(part); // in the block
    }
  }
  return sum + calls + copy.layer;
}

int main(int argc, char **argv) {
  Shape shapes[3] = {{"box", GREEN, 1, 9, .sides = {3, 4}, .area = area}};
  shapes[1] = shapes[2] = shapes[0];
  shapes[0].next = &shapes[1]; // after the copies
  shapes[2].sides[0] = argc > 1 ? 99 : 5;
  int lengths[argc + 1];
  lengths[1] = 42;
  created = total(shapes, argc + 2 - (argc > 1), shapes[0]); // the call
  if (argc > 2) scale = *(volatile int *)malloc(0); // the overrun
#ifdef WITH_ASM
  __asm__ volatile("nop");
#endif
  printf("%ld %g %d\n", created, scale, lengths[1] + depth);
}
