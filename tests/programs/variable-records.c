#include "check.h"

// A record of variable size is laid out as the same one with constant lengths.
#define MIXED(n)                                                   \
  { char a; short b[n]; char c; long d; char e[n][n]; int f; char g; }
#define PACKED(n) \
  __attribute__((packed, aligned(4))) { char a; int b[n]; unsigned c : 3; long d; char e[n]; int f, g; }
#define ALIGNED(n) \
  { _Alignas(16) char a[n]; int b[n]; int c : 5; struct { long d; char e; }; long f[n]; char g; }

#define SAME_OFFSET(member) ((char *)&one.member - (char *)&one == __builtin_offsetof(fixed, member))
#define COMPARE(keyword, BODY, n)                                                   \
  {                                                                                 \
    int length = OPAQUE(n);                                                         \
    typedef keyword BODY(n) fixed;                                                  \
    keyword BODY(length) one = {}, two[2];                                          \
    length++;                                                                       \
    CHECK(sizeof one == sizeof(fixed) && sizeof two == 2 * sizeof(fixed));          \
    CHECK(__alignof__(one) == __alignof__(fixed));                                  \
    CHECK(SAME_OFFSET(b) && SAME_OFFSET(d) && SAME_OFFSET(e) && SAME_OFFSET(f));    \
    CHECK(SAME_OFFSET(g) && one.g == 0);                                            \
    one.c = 3;                                                                      \
    two[1] = one;                                                                   \
    CHECK(((fixed *)two)[1].c == 3 && (two + 1)->c == 3);                           \
  }
#define COMPARE_ALL(n)       \
  COMPARE(struct, MIXED, n)  \
  COMPARE(struct, PACKED, n) \
  COMPARE(struct, ALIGNED, n) COMPARE(union, MIXED, n)

int main(void) {
  COMPARE_ALL(1)
  COMPARE_ALL(6)

  int length = OPAQUE(3);
  struct row {
    char cells[length];
  };
  struct {
    struct row first;
    short count;
    struct row rest[2];
  } table;
  int last(void) { return table.rest[1].cells[2]; }
  table.rest[1].cells[2] = 9;
  (void)table;
  CHECK(sizeof table == 12 && ((char *)&table)[11] == 9 && last() == 9);
}
