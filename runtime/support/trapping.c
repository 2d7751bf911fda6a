// The arithmetic of objects that GCC built with -ftrapv.
#include "support.h"

_Noreturn void abort(void);

#define CHECKED(name, type, operation)            \
  ROUTINE type name(type left, type right) {      \
    type result;                                  \
    if (operation(left, right, &result)) abort(); \
    return result;                                \
  }

#define ALL_CHECKED(mode, type)                          \
  CHECKED(__addv##mode##3, type, __builtin_add_overflow) \
  CHECKED(__subv##mode##3, type, __builtin_sub_overflow) \
  CHECKED(__mulv##mode##3, type, __builtin_mul_overflow) \
  ROUTINE type __negv##mode##2(type value) {             \
    return __subv##mode##3(0, value);                    \
  }                                                      \
  ROUTINE type __absv##mode##2(type value) {             \
    return value < 0 ? __negv##mode##2(value) : value;   \
  }

ALL_CHECKED(si, int32_t)
ALL_CHECKED(di, int64_t)
ALL_CHECKED(ti, int128)
