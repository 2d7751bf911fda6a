/*
 * What the intrinsic headers are made with. An intrinsic is an operator on vector types where C has
 * one, so that the optimiser sees through it, and otherwise one instruction of inline assembly.
 * Those that take an immediate are macros, since it has to be a constant even at -O0.
 */
#ifndef __QUERN_INTRIN_H
#define __QUERN_INTRIN_H

typedef int __m64 __attribute__((__vector_size__(8), __may_alias__));
typedef float __m128 __attribute__((__vector_size__(16), __may_alias__));
typedef double __m128d __attribute__((__vector_size__(16), __may_alias__));
typedef long long __m128i __attribute__((__vector_size__(16), __may_alias__));
typedef float __m128_u __attribute__((__vector_size__(16), __may_alias__, __aligned__(1)));
typedef double __m128d_u __attribute__((__vector_size__(16), __may_alias__, __aligned__(1)));
typedef long long __m128i_u __attribute__((__vector_size__(16), __may_alias__, __aligned__(1)));

typedef float __v4sf __attribute__((__vector_size__(16)));
typedef double __v2df __attribute__((__vector_size__(16)));
typedef char __v16qi __attribute__((__vector_size__(16)));
typedef signed char __v16qs __attribute__((__vector_size__(16)));
typedef unsigned char __v16qu __attribute__((__vector_size__(16)));
typedef short __v8hi __attribute__((__vector_size__(16)));
typedef unsigned short __v8hu __attribute__((__vector_size__(16)));
typedef int __v4si __attribute__((__vector_size__(16)));
typedef unsigned __v4su __attribute__((__vector_size__(16)));
typedef long long __v2di __attribute__((__vector_size__(16)));
typedef unsigned long long __v2du __attribute__((__vector_size__(16)));

/* For reaching memory of any type and alignment. */
typedef short __any_short __attribute__((__may_alias__, __aligned__(1)));
typedef int __any_int __attribute__((__may_alias__, __aligned__(1)));
typedef long long __any_long __attribute__((__may_alias__, __aligned__(1)));
typedef float __any_float __attribute__((__may_alias__, __aligned__(1)));
typedef double __any_double __attribute__((__may_alias__, __aligned__(1)));

#define __INTRINSIC static __inline__ __attribute__((__always_inline__, __unused__))

/* a OP b, in lanes of the given type. */
#define __OPERATOR(name, type, lanes, op) \
  __INTRINSIC type name(type __a, type __b) { return (type)((lanes)__a op(lanes) __b); }

/* An instruction that combines its second argument into its first. */
#define __MIXED(name, type, second, instruction)            \
  __INTRINSIC type name(type __a, second __b) {             \
    __asm__(#instruction " %1, %0" : "+x"(__a) : "x"(__b)); \
    return __a;                                             \
  }

#define __BINARY(name, type, instruction) __MIXED(name, type, type, instruction)

/* The same with the arguments exchanged, as a comparison for "greater" needs. */
#define __REVERSED(name, type, forward) \
  __INTRINSIC type name(type __a, type __b) { return forward(__b, __a); }

/* The same for the lowest lane only; the others are the first argument's. */
#define __REVERSED_LOW(name, type, forward, move) \
  __INTRINSIC type name(type __a, type __b) { return move(__a, forward(__b, __a)); }

/* As in C, only "not equal" holds of a NaN. */
#define __COMPARE_LOW(name, type, op) \
  __INTRINSIC int name(type __a, type __b) { return __a[0] op __b[0]; }

#define __IN_PLACE(name, instruction)            \
  __INTRINSIC __m128 name(__m128 __a) {          \
    __asm__(#instruction " %0, %0" : "+x"(__a)); \
    return __a;                                  \
  }

#define __CONVERT(name, to, constraint, from, instruction)             \
  __INTRINSIC to name(from __a) {                                      \
    to __result;                                                       \
    __asm__(#instruction " %1, %0" : constraint(__result) : "x"(__a)); \
    return __result;                                                   \
  }

#define __UNARY(name, to, from, instruction) __CONVERT(name, to, "=x", from, instruction)
#define __TO_INTEGER(name, to, from, instruction) __CONVERT(name, to, "=r", from, instruction)

#define __FROM_INTEGER(name, type, integer, instruction)    \
  __INTRINSIC type name(type __a, integer __b) {            \
    __asm__(#instruction " %1, %0" : "+x"(__a) : "r"(__b)); \
    return __a;                                             \
  }

/* The flag that an instruction sets from two vectors. */
#define __FLAG(name, type, instruction, condition)       \
  __INTRINSIC int name(type __a, type __b) {             \
    unsigned char __result;                              \
    __asm__(#instruction " %2, %1; set" #condition " %0" \
            : "=q"(__result)                             \
            : "x"(__a), "x"(__b)                         \
            : "cc");                                     \
    return __result;                                     \
  }

/* An instruction from one general register to another. */
#define __SCALAR(name, result, type, instruction)         \
  __INTRINSIC result name(type __a) {                     \
    __asm__(#instruction " %0, %0" : "+r"(__a) : : "cc"); \
    return (result)__a;                                   \
  }

#define __STREAM(name, pointee, type, constraint, instruction)                               \
  __INTRINSIC void name(pointee *__p, type __a) {                                            \
    __asm__ __volatile__(#instruction " %0, (%1)" : : constraint(__a), "r"(__p) : "memory"); \
  }

#define __BARRIER(name, instruction) \
  __INTRINSIC void name(void) { __asm__ __volatile__(#instruction : : : "memory"); }

/* The bodies of the macros. */
#define __UNARY_IMMEDIATE(type, instruction, a, imm)                                          \
  (__extension__({                                                                            \
    type __result;                                                                            \
    __asm__(#instruction " %2, %1, %0" : "=x"(__result) : "x"((type)(a)), "i"((imm) & 0xff)); \
    __result;                                                                                 \
  }))

#define __BINARY_IMMEDIATE(type, instruction, a, b, imm)          \
  (__extension__({                                                \
    type __result;                                                \
    __asm__(#instruction " %3, %2, %0"                            \
            : "=x"(__result)                                      \
            : "0"((type)(a)), "x"((type)(b)), "i"((imm) & 0xff)); \
    __result;                                                     \
  }))

#define __SHIFT_BYTES(instruction, a, imm)                                                   \
  (__extension__({                                                                           \
    __m128i __result;                                                                        \
    __asm__(#instruction " %2, %0" : "=x"(__result) : "0"((__m128i)(a)), "i"((imm) & 0xff)); \
    __result;                                                                                \
  }))

#endif
