// Every assertion here holds under gcc too.
#define IS(value, type) _Static_assert(_Generic((value), type: 1, default: 0), #value)
#define SAME(a, b) _Static_assert(__builtin_types_compatible_p(a, b), #a)
#define DIFFERENT(a, b) _Static_assert(!__builtin_types_compatible_p(a, b), #a)
#define HOLDS(condition) _Static_assert(condition, #condition)

IS(2147483647, int);
IS(2147483648, long);
IS(0x80000000, unsigned);
IS(0xffffffffffffffff, unsigned long);
IS(1uLL, unsigned long long);
IS('a', int);
IS(U'a', unsigned);
IS("a", char *);
IS("a" L"b", int *);
IS(1.0f32, _Float32);
IS(2.0if, _Complex float);
HOLDS('ab' == 0x6162 && '\377' == -1 && 0b101 == 5);

extern short s;
extern const unsigned char c;
IS(+c, int);
IS(s << 1L, int);
IS(1L + 1u, long);
IS(1LL + 1ul, unsigned long long);
IS(1.0f + 1L, float);
IS(1.0f + 1.0f32, _Float32);
IS(1.0if * 2.0, _Complex double);
IS((s, c), unsigned char);
IS(s ?: 1L, long);
IS(&s - &s, long);

extern struct {
  unsigned narrow : 31, full : 32;
  unsigned long small : 8;
} bits;
IS(+bits.narrow, int);
IS(+bits.full, unsigned);
IS(+bits.small, int);

IS(s ? &c : (void *)0, const unsigned char *);
IS(s ? &c : (void *)&s, const void *);
IS(s ? (volatile int *)0 : (const int *)0, const volatile int *);

enum Positive { ONE = 1 };
enum Negative { MINUS = -1 };
enum Wide { HUGE = 1L << 40 };
enum __attribute__((packed)) Small { TINY = 255 };
SAME(enum Positive, unsigned);
SAME(enum Negative, int);
SAME(enum Wide, unsigned long);
SAME(enum Small, unsigned char);
IS(ONE, int);
IS(HUGE, unsigned long);

SAME(int[], int[3]);
SAME(int (*)(), int (*)(int));
SAME(void(int[2], void(void)), void(int *const, void (*)(void)));
DIFFERENT(int (*)(), int (*)(char));
DIFFERENT(char, signed char);
DIFFERENT(long, long long);
DIFFERENT(int *, const int *);
DIFFERENT(void (*)(void), void(__attribute__((ms_abi)) *)(void));

extern int completed[];
int completed[5];
int counted[] = {[7] = 1, 2};
int (*(*table[2])(void))[3];
HOLDS(sizeof completed == 20 && sizeof counted == 36 && sizeof *table[0]() == 12);

typedef int Word __attribute__((mode(word)));
typedef float Floats __attribute__((vector_size(16)));
typedef int Ints __attribute__((vector_size(16)));
typedef int Loose __attribute__((aligned(1)));
extern Floats floats;
SAME(Word, long);
IS(floats * 2, Floats);
IS(floats < floats, Ints);
HOLDS(_Alignof(Loose) == 1 && _Alignof(_Atomic struct { char bytes[8]; }) == 8);

struct Outer {
  char first;
  union {
    struct {
      short inner[4];
    };
  };
};
HOLDS(__builtin_offsetof(struct Outer, inner[2]) == 6);
char by_old_offsetof[(unsigned long)&((struct Outer *)0)->inner];
HOLDS(sizeof by_old_offsetof == 2);

HOLDS(__builtin_clz(1) == 31 && __builtin_ctzl(1L << 40) == 40 && __builtin_ffs(8) == 4);
HOLDS(__builtin_clrsb(-1) == 31 && __builtin_bswap16(0x1234) == 0x3412);
HOLDS(__builtin_add_overflow_p(127, 1, (char)0) && !__builtin_constant_p(s));
HOLDS(__builtin_constant_p(__builtin_strlen("text")));
IS(__builtin_choose_expr(0, 1, 2.0), double);

// A typedef name is an ordinary identifier, which an inner scope may declare again.
typedef char Name;
void scopes(Name parameter, int rows, int grid[rows][rows]) {
  IS(parameter, char);
  {
    long Name;
    HOLDS(sizeof Name == 8);
  }
  for (int Name = 0; Name < 1; Name++) {
    IS(Name, int);
  }
  HOLDS(sizeof(Name) == 1 && sizeof grid[0][0] == 4);
  __auto_type decayed = completed;
  IS(decayed, int *);
Name:;
}

extern struct __attribute__((packed)) {
  char first;
  Floats rows[2][2];
} packed;
SAME(typeof(packed.rows[0][0]), Floats);

extern int original __attribute__((aligned(64)));
extern int copied __attribute__((copy(original)));
HOLDS(__alignof__(copied) == 64);
HOLDS(_Alignof(struct __attribute__((aligned(32), aligned(4))) { char c; }) == 4);
