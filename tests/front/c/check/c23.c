// Every assertion here holds under clang too.
#define IS(value, type) static_assert(_Generic((value), type: true, default: false))

IS(true, bool);
IS(u8'a', unsigned char);
IS(1'000'000, int);
IS(3wb, _BitInt(3));
IS(3uwb + 200uwb, unsigned _BitInt(8));
IS(3wb + 1, int);
static_assert((unsigned _BitInt(4))17 == 1 && sizeof(_BitInt(65)) == 16);
static_assert(alignof(_BitInt(128)) == 8);

IS(nullptr, typeof(nullptr));
IS(1 ? nullptr : (int *)0, int *);
static_assert(!_Generic(nullptr, void *: true, default: false));

constexpr int count = 3;
constexpr double half = 0.5;
constexpr struct { int x, y; } point = {1, 2};
int sized[count];
IS(&count, const int *);
IS((typeof_unqual(count) *)0, int *);
static_assert(sizeof sized == 12);

enum Byte : unsigned char;
enum Byte : unsigned char { LAST = 255 };
IS(LAST, unsigned char);
static_assert(sizeof(enum Byte) == 1);

[[nodiscard("why")]] int must_use(void);
[[deprecated, gnu::aligned(32)]] extern int old;
int only_variadic(...);
int no_parameters();
IS(&no_parameters, int (*)(void));
static_assert(!__builtin_types_compatible_p(int (*)(), int (*)(int)));

int features(int, [[maybe_unused]] int length) {
  auto inferred = 1L;
  static auto const pointer = &point;
  IS(inferred, long);
  constexpr int local = count * 2;
  static char fixed[local];
  int cleared[length] = {};
  switch (length) {
  case local:
    [[fallthrough]];
  default:
    int after_label = cleared[0] + fixed[0] + pointer->y + (half > 0);
    return after_label;
  last:
  }
}
