// On AArch64, GCC and Clang call these in place of writing atomic instructions.
#include "support.h"

#ifdef __aarch64__
#define ROUTINES(size, type, name, order)                                                \
  ROUTINE type __aarch64_cas##size##_##name(type expected, type desired, type *object) { \
    __atomic_compare_exchange_n(object, &expected, desired, 0, order, __ATOMIC_RELAXED); \
    return expected;                                                                     \
  }                                                                                      \
  ROUTINE type __aarch64_swp##size##_##name(type value, type *object) {                  \
    return __atomic_exchange_n(object, value, order);                                    \
  }                                                                                      \
  ROUTINE type __aarch64_ldadd##size##_##name(type value, type *object) {                \
    return __atomic_fetch_add(object, value, order);                                     \
  }                                                                                      \
  ROUTINE type __aarch64_ldclr##size##_##name(type value, type *object) {                \
    return __atomic_fetch_and(object, (type)~value, order);                              \
  }                                                                                      \
  ROUTINE type __aarch64_ldeor##size##_##name(type value, type *object) {                \
    return __atomic_fetch_xor(object, value, order);                                     \
  }                                                                                      \
  ROUTINE type __aarch64_ldset##size##_##name(type value, type *object) {                \
    return __atomic_fetch_or(object, value, order);                                      \
  }

#define EVERY_ORDER(size, type)                   \
  ROUTINES(size, type, relax, __ATOMIC_RELAXED)   \
  ROUTINES(size, type, acq, __ATOMIC_ACQUIRE)     \
  ROUTINES(size, type, rel, __ATOMIC_RELEASE)     \
  ROUTINES(size, type, acq_rel, __ATOMIC_ACQ_REL) \
  ROUTINES(size, type, sync, __ATOMIC_SEQ_CST)

EVERY_ORDER(1, uint8_t)
EVERY_ORDER(2, uint16_t)
EVERY_ORDER(4, uint32_t)
EVERY_ORDER(8, uint64_t)
#endif
