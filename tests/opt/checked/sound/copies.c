/* Uninitialised bytes may be copied, passed, returned and computed with. */
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#define APART __attribute__((noinline))

struct padded { char tag; double value; short count; };
struct flags { unsigned a : 1, b : 7, c : 13; long long d : 40; };
union number { char byte; int word; double real; void *pointer; long double wide; };
struct large { char name[200]; int length; };

APART struct padded relay(struct padded given) { return given; }
APART struct large relay_large(struct large given) { return given; }
APART union number relay_union(union number given) { return given; }
APART int pick(int wants_first, int first, int second) { return wants_first ? first : second; }

APART void clamp(unsigned short *values, int count, unsigned limit) {
  for (int i = 0; i < count; i++) {
    unsigned value = values[i];
    values[i] = value >= limit ? value - limit : 0;
  }
}

int main(void) {
  struct padded first, *second = malloc(sizeof *second);
  first.tag = 1;
  *second = relay(first);
  assert(second->tag == 1);

  struct flags flags, *held = malloc(sizeof *held);
  flags.b = 5, flags.d = -3;
  *held = flags;
  held->a = 1;
  assert(held->a && held->b == 5 && held->d < 0);

  union number number;
  number.byte = 7;
  assert(relay_union(number).byte == 7);
  number.word = 9;
  assert(relay_union(number).word == 9);

  struct large large;
  large.length = 3;
  assert(relay_large(large).length == 3);

  int unset, partly;
  assert(pick(1, 4, unset) == 4 && pick(0, unset * 1000 << unset, 5) == 5);
  partly = unset | 6;
  assert((partly & 2) && (unset & 0) == 0 && ((unset << 8 | 3) & 255) == 3);

  unsigned short *values = malloc(8 * sizeof *values);
  values[0] = 9;
  clamp(values, 8, 4);
  assert(values[0] == 5);

  /* The poison's own value, once it has been written. */
  unsigned char *bytes = malloc(64), copy[64];
  for (int i = 0; i < 32; i++) bytes[i] = 0xf7;
  memcpy(copy, bytes, 64);
  assert(copy[31] == 0xf7);
  free(second), free(held), free(values), free(bytes);
}
