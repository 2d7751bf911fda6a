#include "check.h"

struct Nested {
  int number;
  char text[6];

  struct {
    short x, y;
  } points[2];
};

static int target[4];

static struct {
  int *pointer;
  const char *text;
  int rest[];
} global = {&target[2], "text" + 1, {7, 8}};

int main(void) {
  CHECK(global.pointer == target + 2 && *global.text == 'e' && global.rest[1] == 8);
  for (int round = 0; round < 3; round++) {
    struct Nested nested = {round, "ab", .points[1].y = round + 1};
    int *literal = (int[100]){[50] = round};
    CHECK(nested.number == round && nested.text[1] == 'b' && nested.text[5] == 0);
    CHECK(nested.points[0].x == 0 && nested.points[1].y == round + 1);
    CHECK(literal[50] == round && literal[99] == 0);
    nested.text[5] = nested.points[0].x = literal[99] = 1;
  }
  int digits = 0;
  for (int index = 0; index < 4; index++) {
    int same_each_time __attribute__((vector_size(16))) = {5, 6, 7, 8};
    digits = digits * 10 + same_each_time[index];
  }
  CHECK(digits == 5678);
  char exact[3] = "abc";
  CHECK(exact[2] == 'c');
}
