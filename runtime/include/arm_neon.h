/* The common intrinsics of Advanced SIMD. Where a GNU vector operator does the job, the optimiser
   sees through one; the others are one instruction of inline assembly each. */
#ifndef _AARCH64_NEON_H_
#define _AARCH64_NEON_H_

#ifndef __aarch64__
#error "<arm_neon.h> is only for aarch64-linux"
#endif

#include <__quern_neon.h>

#pragma push_macro("q")
#undef q

#define __NEON static __inline__ __attribute__((__always_inline__, __unused__))

/* Bodies. `R` is the type of the result, and the operands are the inputs of the assembly. */
#define __NEON_RETURN(R, text, ...)        \
  R __r;                                   \
  __asm__(text : "=w"(__r) : __VA_ARGS__); \
  return __r
#define __NEON_UPDATE(text, ...)           \
  __asm__(text : "+w"(__a) : __VA_ARGS__); \
  return __a

/* Lane by lane. The parameters are a row of __quern_neon.h, a name, and an instruction. */
#define __NEON_UNARY(q, s, V, E, U, S, T, B, k, l, name, insn) \
  __NEON V##_t name##q##s(V##_t __a) { __NEON_RETURN(V##_t, insn " %0." T ", %1." T, "w"(__a)); }
#define __NEON_TWO(R, V, name, insn, T)                                      \
  __NEON R name(V __a, V __b) {                                              \
    __NEON_RETURN(R, insn " %0." T ", %1." T ", %2." T, "w"(__a), "w"(__b)); \
  }
#define __NEON_BINARY(q, s, V, E, U, S, T, B, k, l, name, insn) \
  __NEON_TWO(V##_t, V##_t, name##q##s, insn, T)
#define __NEON_BY_KIND(q, s, V, E, U, S, T, B, k, l, name, insn) \
  __NEON_TWO(V##_t, V##_t, name##q##s, k insn, T)
#define __NEON_BITWISE(q, s, V, E, U, S, T, B, k, l, name, insn) \
  __NEON_TWO(V##_t, V##_t, name##q##s, insn, B)
#define __NEON_MASK(q, s, V, E, U, S, T, B, k, l, name, insn) \
  __NEON_TWO(U, V##_t, name##q##s, insn, T)
#define __NEON_TERNARY(q, s, V, E, U, S, T, B, k, l, name, insn)          \
  __NEON V##_t name##q##s(V##_t __a, V##_t __b, V##_t __c) {              \
    __NEON_UPDATE(insn " %0." T ", %1." T ", %2." T, "w"(__b), "w"(__c)); \
  }
#define __NEON_ACCUMULATE(q, s, V, E, U, S, T, B, k, l, name, insn) \
  __NEON_TERNARY(q, s, V, E, U, S, T, B, k, l, name, k insn)
#define __NEON_SHIFT(q, s, V, E, U, S, T, B, k, l, name, insn)                     \
  __NEON V##_t name##q##s(V##_t __a, S __b) {                                      \
    __NEON_RETURN(V##_t, k insn " %0." T ", %1." T ", %2." T, "w"(__a), "w"(__b)); \
  }

/* A half vector is worked on a lane at a time, so operators take it as half of a full one. */
#define __NEON_WIDENING(s, D, Q)                                                   \
  __NEON Q __neon_full##s(D __a) { __NEON_RETURN(Q, "", "0"(__a)); }               \
  __NEON Q __neon_fullq##s(Q __a) { return __a; }                                  \
  __NEON D vget_low##s(Q __a) { __NEON_RETURN(D, "", "0"(__a)); }                  \
  __NEON D vget_high##s(Q __a) { __NEON_RETURN(D, "dup %d0, %1.d[1]", "w"(__a)); } \
  __NEON Q vcombine##s(D __a, D __b) {                                             \
    __NEON_RETURN(Q, "zip1 %0.2d, %1.2d, %2.2d", "w"(__a), "w"(__b));              \
  }                                                                                \
  __NEON D vcreate##s(uint64_t __a) { return (D)__a; }
__NEON_HALF_AND_FULL(__NEON_WIDENING)
#define __neon_own(R, a) (R) vget_low_u8((uint8x16_t)(a))
#define __neon_ownq(R, a) (R)(a)
#define __NEON_OPERATE(R, q, s, a, op, b) \
  __neon_own##q(R, __neon_full##q##s(a) op __neon_full##q##s(b))
#define __NEON_OPERATOR(q, s, V, E, U, S, T, B, k, l, name, op) \
  __NEON V##_t name##q##s(V##_t __a, V##_t __b) {               \
    return __NEON_OPERATE(V##_t, q, s, __a, op, __b);           \
  }

/* Making vectors, and moving them to and from memory */
#define __NEON_BASICS(q, s, V, E, U, S, T, B, k, l, name, insn)                          \
  __NEON V##_t vdup##q##_n##s(E __a) {                                                   \
    return __neon_own##q(V##_t, __a - (__typeof__(__neon_full##q##s((V##_t){0}))){0});   \
  }                                                                                      \
  __NEON V##_t vmov##q##_n##s(E __a) { return vdup##q##_n##s(__a); }                     \
  __NEON E vget##q##_lane##s(V##_t __a, int __n) { return __neon_full##q##s(__a)[__n]; } \
  __NEON V##_t vset##q##_lane##s(E __a, V##_t __b, int __n) {                            \
    __b[__n] = __a;                                                                      \
    return __b;                                                                          \
  }                                                                                      \
  __NEON V##_t vld1##q##s(const E *__p) {                                                \
    V##_t __r;                                                                           \
    __builtin_memcpy(&__r, __p, sizeof __r);                                             \
    return __r;                                                                          \
  }                                                                                      \
  __NEON void vst1##q##s(E *__p, V##_t __a) { __builtin_memcpy(__p, &__a, sizeof __a); } \
  __NEON V##_t vld1##q##_dup##s(const E *__p) {                                          \
    E __e;                                                                               \
    __builtin_memcpy(&__e, __p, sizeof __e);                                             \
    return vdup##q##_n##s(__e);                                                          \
  }                                                                                      \
  __NEON V##_t vld1##q##_lane##s(const E *__p, V##_t __a, int __n) {                     \
    E __e;                                                                               \
    __builtin_memcpy(&__e, __p, sizeof __e);                                             \
    return vset##q##_lane##s(__e, __a, __n);                                             \
  }                                                                                      \
  __NEON void vst1##q##_lane##s(E *__p, V##_t __a, int __n) {                            \
    E __e = vget##q##_lane##s(__a, __n);                                                 \
    __builtin_memcpy(__p, &__e, sizeof __e);                                             \
  }                                                                                      \
  __NEON V##_t vbsl##q##s(U __a, V##_t __b, V##_t __c) {                                 \
    __NEON_RETURN(V##_t, "bsl %0." B ", %2." B ", %3." B, "0"(__a), "w"(__b), "w"(__c)); \
  }                                                                                      \
  __NEON_IN_A_ROW(q, s, V, E, x2)                                                        \
  __NEON_IN_A_ROW(q, s, V, E, x3)                                                        \
  __NEON_IN_A_ROW(q, s, V, E, x4)
#define __NEON_IN_A_ROW(q, s, V, E, x)             \
  __NEON V##x##_t vld1##q##s##_##x(const E *__p) { \
    V##x##_t __r;                                  \
    __builtin_memcpy(&__r, __p, sizeof __r);       \
    return __r;                                    \
  }                                                \
  __NEON void vst1##q##s##_##x(E *__p, V##x##_t __a) { __builtin_memcpy(__p, &__a, sizeof __a); }
__NEON_EVERY(__NEON_BASICS, , )

#define __NEON_SPREAD(s, D, Q)                                                          \
  __NEON D vdup_lane##s(D __a, int __n) { return vdup_n##s(vget_lane##s(__a, __n)); }   \
  __NEON Q vdupq_lane##s(D __a, int __n) { return vdupq_n##s(vget_lane##s(__a, __n)); } \
  __NEON D vdup_laneq##s(Q __a, int __n) { return vdup_n##s(__a[__n]); }                \
  __NEON Q vdupq_laneq##s(Q __a, int __n) { return vdupq_n##s(__a[__n]); }              \
  __NEON_SOURCES(__NEON_REINTERPRET, s, D, Q)
#define __NEON_REINTERPRET(from, FromD, FromQ, to, D, Q)        \
  __NEON D vreinterpret##to##from(FromD __a) { return (D)__a; } \
  __NEON Q vreinterpretq##to##from(FromQ __a) { return (Q)__a; }
__NEON_HALF_AND_FULL(__NEON_SPREAD)

/* Interleaved accesses need consecutive registers, so they name v16 to v19. */
#define __NEON_LOAD(q, s, V, E, n, list, ...)                                          \
  __NEON V##x##n##_t vld##n##q##s(const E *__p) {                                      \
    register V##_t __v0 __asm__("v16"), __v1 __asm__("v17"), __v2 __asm__("v18"),      \
        __v3 __asm__("v19");                                                           \
    __asm__("ld" #n " {" list "}, [%4]"                                                \
            : "=w"(__v0), "=w"(__v1), "=w"(__v2), "=w"(__v3)                           \
            : "r"(__p)                                                                 \
            : "memory");                                                               \
    return (V##x##n##_t){{__VA_ARGS__}};                                               \
  }                                                                                    \
  __NEON void vst##n##q##s(E *__p, V##x##n##_t __a) {                                  \
    register V##_t __v0 __asm__("v16") = __a.val[0], __v1 __asm__("v17") = __a.val[1], \
                        __v2 __asm__("v18") = __a.val[2 % n],                          \
                        __v3 __asm__("v19") = __a.val[3 % n];                          \
    __asm__("st" #n " {" list "}, [%4]"                                                \
            :                                                                          \
            : "w"(__v0), "w"(__v1), "w"(__v2), "w"(__v3), "r"(__p)                     \
            : "memory");                                                               \
  }
#define __NEON_INTERLEAVED(q, s, V, E, U, S, T, B, k, l, name, insn) \
  __NEON_LOAD(q, s, V, E, 2, "v16." T "-v17." T, __v0, __v1)         \
  __NEON_LOAD(q, s, V, E, 3, "v16." T "-v18." T, __v0, __v1, __v2)   \
  __NEON_LOAD(q, s, V, E, 4, "v16." T "-v19." T, __v0, __v1, __v2, __v3)
__NEON_MANY_LANES(__NEON_INTERLEAVED, , )

/* One lane of each of several vectors, whose values are neighbours in memory */
#define __NEON_LANES_OF(q, s, V, E, n)                                                 \
  __NEON V##x##n##_t vld##n##q##_lane##s(const E *__p, V##x##n##_t __a, int __n) {     \
    __NEON_REPEAT_##n(__a.val[__k] = vld1##q##_lane##s(__p + __k, __a.val[__k], __n)); \
    return __a;                                                                        \
  }                                                                                    \
  __NEON V##x##n##_t vld##n##q##_dup##s(const E *__p) {                                \
    V##x##n##_t __r;                                                                   \
    __NEON_REPEAT_##n(__r.val[__k] = vld1##q##_dup##s(__p + __k));                     \
    return __r;                                                                        \
  }                                                                                    \
  __NEON void vst##n##q##_lane##s(E *__p, V##x##n##_t __a, int __n) {                  \
    __NEON_REPEAT_##n(vst1##q##_lane##s(__p + __k, __a.val[__k], __n));                \
  }
#define __NEON_REPEAT_2(step) \
  int __k = 0;                \
  step, __k++, step
#define __NEON_REPEAT_3(step) __NEON_REPEAT_2(step), __k++, step
#define __NEON_REPEAT_4(step) __NEON_REPEAT_3(step), __k++, step
#define __NEON_LANES(q, s, V, E, U, S, T, B, k, l, name, insn) \
  __NEON_LANES_OF(q, s, V, E, 2)                               \
  __NEON_LANES_OF(q, s, V, E, 3)                               \
  __NEON_LANES_OF(q, s, V, E, 4)
__NEON_MANY_LANES(__NEON_LANES, , )

/* Arithmetic */
__NEON_EVERY(__NEON_OPERATOR, vadd, +)
__NEON_EVERY(__NEON_OPERATOR, vsub, -)
__NEON_NARROW(__NEON_OPERATOR, vmul, *)
__NEON_FLOATS(__NEON_BINARY, vmul, "fmul")
__NEON_FLOATS(__NEON_BINARY, vdiv, "fdiv")
#define __NEON_PRODUCTS(q, s, V, E, U, S, T, B, k, l, name, insn)                                \
  __NEON V##_t vmla##q##s(V##_t __a, V##_t __b, V##_t __c) {                                     \
    return vadd##q##s(__a, vmul##q##s(__b, __c));                                                \
  }                                                                                              \
  __NEON V##_t vmls##q##s(V##_t __a, V##_t __b, V##_t __c) {                                     \
    return vsub##q##s(__a, vmul##q##s(__b, __c));                                                \
  }                                                                                              \
  __NEON V##_t vmul##q##_n##s(V##_t __a, E __b) { return vmul##q##s(__a, vdup##q##_n##s(__b)); } \
  __NEON V##_t vmla##q##_n##s(V##_t __a, V##_t __b, E __c) {                                     \
    return vmla##q##s(__a, __b, vdup##q##_n##s(__c));                                            \
  }                                                                                              \
  __NEON V##_t vmls##q##_n##s(V##_t __a, V##_t __b, E __c) {                                     \
    return vmls##q##s(__a, __b, vdup##q##_n##s(__c));                                            \
  }                                                                                              \
  __NEON_BY_KIND(q, s, V, E, U, S, T, B, k, l, vmax, "max")                                      \
  __NEON_BY_KIND(q, s, V, E, U, S, T, B, k, l, vmin, "min")                                      \
  __NEON_BY_KIND(q, s, V, E, U, S, T, B, k, l, vpmax, "maxp")                                    \
  __NEON_BY_KIND(q, s, V, E, U, S, T, B, k, l, vpmin, "minp")                                    \
  __NEON_BY_KIND(q, s, V, E, U, S, T, B, k, l, vabd, "abd")
__NEON_NARROW(__NEON_PRODUCTS, , )
__NEON_FLOATS(__NEON_PRODUCTS, , )
__NEON_INTEGERS(__NEON_BY_KIND, vqadd, "qadd")
__NEON_INTEGERS(__NEON_BY_KIND, vqsub, "qsub")
__NEON_NARROW(__NEON_BY_KIND, vhadd, "hadd")
__NEON_NARROW(__NEON_BY_KIND, vrhadd, "rhadd")
__NEON_NARROW(__NEON_BY_KIND, vhsub, "hsub")
__NEON_NARROW(__NEON_ACCUMULATE, vaba, "aba")
__NEON_INTEGERS(__NEON_BINARY, vpadd, "addp")
__NEON_SIGNED(__NEON_UNARY, vneg, "neg")
__NEON_SIGNED(__NEON_UNARY, vabs, "abs")
__NEON_SIGNED(__NEON_UNARY, vqneg, "sqneg")
__NEON_SIGNED(__NEON_UNARY, vqabs, "sqabs")
__NEON_S16(__NEON_BINARY, vqdmulh, "sqdmulh")
__NEON_S32(__NEON_BINARY, vqdmulh, "sqdmulh")
__NEON_S16(__NEON_BINARY, vqrdmulh, "sqrdmulh")
__NEON_S32(__NEON_BINARY, vqrdmulh, "sqrdmulh")
__NEON_FLOATS(__NEON_BINARY, vpadd, "faddp")
__NEON_FLOATS(__NEON_BINARY, vmaxnm, "fmaxnm")
__NEON_FLOATS(__NEON_BINARY, vminnm, "fminnm")
__NEON_FLOATS(__NEON_BINARY, vrecps, "frecps")
__NEON_FLOATS(__NEON_BINARY, vrsqrts, "frsqrts")
__NEON_FLOATS(__NEON_TERNARY, vfma, "fmla")
__NEON_FLOATS(__NEON_TERNARY, vfms, "fmls")
__NEON_FLOATS(__NEON_UNARY, vneg, "fneg")
__NEON_FLOATS(__NEON_UNARY, vabs, "fabs")
__NEON_FLOATS(__NEON_UNARY, vsqrt, "fsqrt")
__NEON_FLOATS(__NEON_UNARY, vrecpe, "frecpe")
__NEON_FLOATS(__NEON_UNARY, vrsqrte, "frsqrte")
__NEON_FLOATS(__NEON_UNARY, vrnd, "frintz")
__NEON_FLOATS(__NEON_UNARY, vrnda, "frinta")
__NEON_FLOATS(__NEON_UNARY, vrndm, "frintm")
__NEON_FLOATS(__NEON_UNARY, vrndn, "frintn")
__NEON_FLOATS(__NEON_UNARY, vrndp, "frintp")

/* Across the lanes: each pairwise step halves how many are left. */
#define __NEON_ACROSS(q, s, V, E, U, S, T, B, k, l, name, pairwise)         \
  __NEON E name##q##s(V##_t __a) {                                          \
    for (unsigned __left = sizeof __a / sizeof(E); __left > 1; __left /= 2) \
      __a = pairwise##q##s(__a, __a);                                       \
    return vget##q##_lane##s(__a, 0);                                       \
  }
#define __NEON_REDUCE(q, s, V, E, U, S, T, B, k, l, name, insn) \
  __NEON E name##q##s(V##_t __a) { __NEON_RETURN(E, insn " %" l "0, %1." T, "w"(__a)); }
#define __NEON_REDUCTIONS(q, s, V, E, U, S, T, B, k, l, name, insn) \
  __NEON_REDUCE(q, s, V, E, U, S, T, B, k, l, vaddv, "addv")        \
  __NEON_REDUCE(q, s, V, E, U, S, T, B, k, l, vmaxv, k "maxv")      \
  __NEON_REDUCE(q, s, V, E, U, S, T, B, k, l, vminv, k "minv")
#define __NEON_PAIRWISE_REDUCTIONS(q, s, V, E, U, S, T, B, k, l, name, insn) \
  __NEON_ACROSS(q, s, V, E, U, S, T, B, k, l, vaddv, vpadd)                  \
  __NEON_ACROSS(q, s, V, E, U, S, T, B, k, l, vmaxv, vpmax)                  \
  __NEON_ACROSS(q, s, V, E, U, S, T, B, k, l, vminv, vpmin)
__NEON_BYTES(__NEON_REDUCTIONS, , )
__NEON_HALVES(__NEON_REDUCTIONS, , )
__NEON_WORDS(__NEON_PAIRWISE_REDUCTIONS, , )
__NEON_FLOATS(__NEON_PAIRWISE_REDUCTIONS, , )
__NEON_S64(__NEON_ACROSS, vaddv, vpadd)
__NEON_U64(__NEON_ACROSS, vaddv, vpadd)

/* Comparisons */
#define __NEON_COMPARE(q, s, V, U, name, op)                                          \
  __NEON U name##q##s(V __a, V __b) { return __NEON_OPERATE(U, q, s, __a, op, __b); } \
  __NEON U name##z##q##s(V __a) { return name##q##s(__a, vdup##q##_n##s(0)); }
#define __NEON_COMPARISONS(q, s, V, E, U, S, T, B, k, l, name, insn) \
  __NEON_COMPARE(q, s, V##_t, U, vceq, ==)                           \
  __NEON_COMPARE(q, s, V##_t, U, vclt, <)                            \
  __NEON_COMPARE(q, s, V##_t, U, vcle, <=)                           \
  __NEON_COMPARE(q, s, V##_t, U, vcgt, >)                            \
  __NEON_COMPARE(q, s, V##_t, U, vcge, >=)
__NEON_MANY_LANES(__NEON_COMPARISONS, , )
__NEON_INTEGERS(__NEON_MASK, vtst, "cmtst")
__NEON_FLOATS(__NEON_MASK, vcage, "facge")
__NEON_FLOATS(__NEON_MASK, vcagt, "facgt")

/* Bits and shifts. A count to the right may be the whole width. */
__NEON_EVERY_INTEGER(__NEON_OPERATOR, vand, &)
__NEON_EVERY_INTEGER(__NEON_OPERATOR, vorr, |)
__NEON_EVERY_INTEGER(__NEON_OPERATOR, veor, ^)
__NEON_EVERY_INTEGER(__NEON_BITWISE, vbic, "bic")
__NEON_EVERY_INTEGER(__NEON_BITWISE, vorn, "orn")
__NEON_BYTES(__NEON_UNARY, vcnt, "cnt")
__NEON_BYTES(__NEON_UNARY, vrbit, "rbit")
__NEON_NARROW(__NEON_UNARY, vclz, "clz")
__NEON_INTEGERS(__NEON_SHIFT, vshl, "shl")
__NEON_INTEGERS(__NEON_SHIFT, vrshl, "rshl")
__NEON_INTEGERS(__NEON_SHIFT, vqshl, "qshl")
#define __NEON_COUNTED(q, s, V, E, U, S, T, B, k, l, name, insn)                                 \
  __NEON V##_t vmvn##q##s(V##_t __a) { return veor##q##s(__a, vdup##q##_n##s((E) - 1)); }        \
  __NEON V##_t vshl##q##_n##s(V##_t __a, int __n) {                                              \
    return __neon_own##q(V##_t, __neon_full##q##s(__a) << (E)__n);                               \
  }                                                                                              \
  __NEON V##_t vshr##q##_n##s(V##_t __a, int __n) {                                              \
    if (__n < 8 * (int)sizeof(E)) return __neon_own##q(V##_t, __neon_full##q##s(__a) >> (E)__n); \
    return __neon_own##q(V##_t, __neon_full##q##s(__a) >> (E)(__n - 1) >> 1);                    \
  }                                                                                              \
  __NEON V##_t vsra##q##_n##s(V##_t __a, V##_t __b, int __n) {                                   \
    return vadd##q##s(__a, vshr##q##_n##s(__b, __n));                                            \
  }                                                                                              \
  __NEON V##_t vsli##q##_n##s(V##_t __a, V##_t __b, int __n) {                                   \
    return vbsl##q##s((U)vdup##q##_n##s((E)(~0ull << __n)), vshl##q##_n##s(__b, __n), __a);      \
  }                                                                                              \
  __NEON V##_t vsri##q##_n##s(V##_t __a, V##_t __b, int __n) {                                   \
    E __mask = (E)(~0ull >> (63 - 8 * sizeof(E) + __n) >> 1);                                    \
    return vbsl##q##s((U)vdup##q##_n##s(__mask), vshr##q##_n##s(__b, __n), __a);                 \
  }
__NEON_EVERY_INTEGER(__NEON_COUNTED, , )
#define __NEON_ROUNDED(q, s, V, E, U, S, T, B, k, l, name, insn) \
  __NEON V##_t vrshr##q##_n##s(V##_t __a, int __n) {             \
    return vrshl##q##s(__a, (S)vdup##q##_n##s((E) - __n));       \
  }                                                              \
  __NEON V##_t vrsra##q##_n##s(V##_t __a, V##_t __b, int __n) {  \
    return vadd##q##s(__a, vrshr##q##_n##s(__b, __n));           \
  }                                                              \
  __NEON V##_t vqshl##q##_n##s(V##_t __a, int __n) {             \
    return vqshl##q##s(__a, (S)vdup##q##_n##s((E)__n));          \
  }
__NEON_INTEGERS(__NEON_ROUNDED, , )

/* Widening and narrowing */
#define __NEON_LONG(s, D, Q, DT, QT, W, WT, name, insn)                          \
  __NEON W name##s(D __a, D __b) {                                               \
    __NEON_RETURN(W, insn " %0." WT ", %1." DT ", %2." DT, "w"(__a), "w"(__b));  \
  }                                                                              \
  __NEON W name##_high##s(Q __a, Q __b) {                                        \
    __NEON_RETURN(W, insn "2 %0." WT ", %1." QT ", %2." QT, "w"(__a), "w"(__b)); \
  }
#define __NEON_INTO_WIDE(s, D, Q, DT, QT, W, WT, name, insn)                  \
  __NEON W name##s(W __a, D __b, D __c) {                                     \
    __NEON_UPDATE(insn " %0." WT ", %1." DT ", %2." DT, "w"(__b), "w"(__c));  \
  }                                                                           \
  __NEON W name##_high##s(W __a, Q __b, Q __c) {                              \
    __NEON_UPDATE(insn "2 %0." WT ", %1." QT ", %2." QT, "w"(__b), "w"(__c)); \
  }
#define __NEON_RESIZING(s, E, D, Q, DT, QT, w, WE, WD, W, WDT, WT, k)                           \
  __NEON_LONG(s, D, Q, DT, QT, W, WT, vaddl, k "addl")                                          \
  __NEON_LONG(s, D, Q, DT, QT, W, WT, vsubl, k "subl")                                          \
  __NEON_LONG(s, D, Q, DT, QT, W, WT, vabdl, k "abdl")                                          \
  __NEON_LONG(s, D, Q, DT, QT, W, WT, vmull, k "mull")                                          \
  __NEON_INTO_WIDE(s, D, Q, DT, QT, W, WT, vmlal, k "mlal")                                     \
  __NEON_INTO_WIDE(s, D, Q, DT, QT, W, WT, vmlsl, k "mlsl")                                     \
  __NEON_INTO_WIDE(s, D, Q, DT, QT, W, WT, vabal, k "abal")                                     \
  __NEON W vmull_n##s(D __a, E __b) { return vmull##s(__a, vdup_n##s(__b)); }                   \
  __NEON W vmlal_n##s(W __a, D __b, E __c) { return vmlal##s(__a, __b, vdup_n##s(__c)); }       \
  __NEON W vmlsl_n##s(W __a, D __b, E __c) { return vmlsl##s(__a, __b, vdup_n##s(__c)); }       \
  __NEON W vmovl##s(D __a) { __NEON_RETURN(W, k "xtl %0." WT ", %1." DT, "w"(__a)); }           \
  __NEON W vmovl_high##s(Q __a) { __NEON_RETURN(W, k "xtl2 %0." WT ", %1." QT, "w"(__a)); }     \
  __NEON W vshll_n##s(D __a, int __n) { return vshlq_n##w(vmovl##s(__a), __n); }                \
  __NEON W vaddw##s(W __a, D __b) { return __a + vmovl##s(__b); }                               \
  __NEON W vsubw##s(W __a, D __b) { return __a - vmovl##s(__b); }                               \
  __NEON W vaddw_high##s(W __a, Q __b) { return __a + vmovl_high##s(__b); }                     \
  __NEON W vsubw_high##s(W __a, Q __b) { return __a - vmovl_high##s(__b); }                     \
  __NEON W vshll_high_n##s(Q __a, int __n) { return vshlq_n##w(vmovl_high##s(__a), __n); }      \
  __NEON WD vpaddl##s(D __a) { __NEON_RETURN(WD, k "addlp %0." WDT ", %1." DT, "w"(__a)); }     \
  __NEON W vpaddlq##s(Q __a) { __NEON_RETURN(W, k "addlp %0." WT ", %1." QT, "w"(__a)); }       \
  __NEON WD vpadal##s(WD __a, D __b) { __NEON_UPDATE(k "adalp %0." WDT ", %1." DT, "w"(__b)); } \
  __NEON W vpadalq##s(W __a, Q __b) { __NEON_UPDATE(k "adalp %0." WT ", %1." QT, "w"(__b)); }   \
  __NEON WE vaddlv##s(D __a) { return vaddvq##w(vmovl##s(__a)); }                               \
  __NEON WE vaddlvq##s(Q __a) { return vaddvq##w(vpaddlq##s(__a)); }                            \
  __NEON D vmovn##w(W __a) { __NEON_RETURN(D, "xtn %0." DT ", %1." WT, "w"(__a)); }             \
  __NEON D vqmovn##w(W __a) { __NEON_RETURN(D, k "qxtn %0." DT ", %1." WT, "w"(__a)); }         \
  __NEON Q vmovn_high##w(D __a, W __b) { return vcombine##s(__a, vmovn##w(__b)); }              \
  __NEON Q vqmovn_high##w(D __a, W __b) { return vcombine##s(__a, vqmovn##w(__b)); }            \
  __NEON D vshrn_n##w(W __a, int __n) { return vmovn##w(vshrq_n##w(__a, __n)); }                \
  __NEON D vrshrn_n##w(W __a, int __n) { return vmovn##w(vrshrq_n##w(__a, __n)); }              \
  __NEON D vqshrn_n##w(W __a, int __n) { return vqmovn##w(vshrq_n##w(__a, __n)); }              \
  __NEON D vqrshrn_n##w(W __a, int __n) { return vqmovn##w(vrshrq_n##w(__a, __n)); }            \
  __NEON Q vshrn_high_n##w(D __a, W __b, int __n) {                                             \
    return vcombine##s(__a, vshrn_n##w(__b, __n));                                              \
  }                                                                                             \
  __NEON D vraddhn##w(W __a, W __b) { return vrshrn_n##w(__a + __b, 8 * sizeof(E)); }           \
  __NEON D vsubhn##w(W __a, W __b) { return vshrn_n##w(__a - __b, 8 * sizeof(E)); }             \
  __NEON D vrsubhn##w(W __a, W __b) { return vrshrn_n##w(__a - __b, 8 * sizeof(E)); }           \
  __NEON D vaddhn##w(W __a, W __b) { return vshrn_n##w(__a + __b, 8 * sizeof(E)); }
__NEON_NARROW_AND_WIDE(__NEON_RESIZING)
#define __NEON_TO_UNSIGNED(w, W, WT, D, DT)                                              \
  __NEON D vqmovun##w(W __a) { __NEON_RETURN(D, "sqxtun %0." DT ", %1." WT, "w"(__a)); } \
  __NEON D vqshrun_n##w(W __a, int __n) { return vqmovun##w(vshrq_n##w(__a, __n)); }     \
  __NEON D vqrshrun_n##w(W __a, int __n) { return vqmovun##w(vrshrq_n##w(__a, __n)); }
__NEON_TO_UNSIGNED(_s16, int16x8_t, "8h", uint8x8_t, "8b")
__NEON_TO_UNSIGNED(_s32, int32x4_t, "4s", uint16x4_t, "4h")
__NEON_TO_UNSIGNED(_s64, int64x2_t, "2d", uint32x2_t, "2s")

/* Products with a number, or with one lane of a vector. `dup` spreads it over the operand `V`. */
#define __NEON_TIMES(name, s, R, V, D, Q, dup)                                                     \
  __NEON R name##_lane##s(V __a, D __b, int __n) { return name##s(__a, dup##_lane##s(__b, __n)); } \
  __NEON R name##_laneq##s(V __a, Q __b, int __n) { return name##s(__a, dup##_laneq##s(__b, __n)); }
#define __NEON_PLUS_TIMES(name, s, R, V, D, Q, dup)        \
  __NEON R name##_lane##s(R __a, V __b, D __c, int __n) {  \
    return name##s(__a, __b, dup##_lane##s(__c, __n));     \
  }                                                        \
  __NEON R name##_laneq##s(R __a, V __b, Q __c, int __n) { \
    return name##s(__a, __b, dup##_laneq##s(__c, __n));    \
  }
#define __NEON_BOTH_SIZES(X, name, s, D, Q) \
  X(name, s, D, D, D, Q, vdup)              \
  X(name##q, s, Q, Q, D, Q, vdupq)
#define __NEON_BY_LANE(s, D, Q)                       \
  __NEON_BOTH_SIZES(__NEON_TIMES, vmul, s, D, Q)      \
  __NEON_BOTH_SIZES(__NEON_PLUS_TIMES, vmla, s, D, Q) \
  __NEON_BOTH_SIZES(__NEON_PLUS_TIMES, vmls, s, D, Q)
#define __NEON_LONG_BY_LANE(s, D, Q, W)               \
  __NEON_BY_LANE(s, D, Q)                             \
  __NEON_TIMES(vmull, s, W, D, D, Q, vdup)            \
  __NEON_TIMES(vmull_high, s, W, Q, D, Q, vdupq)      \
  __NEON_PLUS_TIMES(vmlal, s, W, D, D, Q, vdup)       \
  __NEON_PLUS_TIMES(vmlal_high, s, W, Q, D, Q, vdupq) \
  __NEON_PLUS_TIMES(vmlsl, s, W, D, D, Q, vdup)       \
  __NEON_PLUS_TIMES(vmlsl_high, s, W, Q, D, Q, vdupq)
#define __NEON_HIGH_PRODUCT(name, s, E, D, Q)                                 \
  __NEON_BOTH_SIZES(__NEON_TIMES, name, s, D, Q)                              \
  __NEON D name##_n##s(D __a, E __b) { return name##s(__a, vdup_n##s(__b)); } \
  __NEON Q name##q_n##s(Q __a, E __b) { return name##q##s(__a, vdupq_n##s(__b)); }
#define __NEON_DOUBLING(s, E, D, Q, DT, QT, W, WT)             \
  __NEON_HIGH_PRODUCT(vqdmulh, s, E, D, Q)                     \
  __NEON_HIGH_PRODUCT(vqrdmulh, s, E, D, Q)                    \
  __NEON_LONG(s, D, Q, DT, QT, W, WT, vqdmull, "sqdmull")      \
  __NEON_INTO_WIDE(s, D, Q, DT, QT, W, WT, vqdmlal, "sqdmlal") \
  __NEON_INTO_WIDE(s, D, Q, DT, QT, W, WT, vqdmlsl, "sqdmlsl") \
  __NEON_TIMES(vqdmull, s, W, D, D, Q, vdup)                   \
  __NEON_PLUS_TIMES(vqdmlal, s, W, D, D, Q, vdup)              \
  __NEON W vqdmull_n##s(D __a, E __b) { return vqdmull##s(__a, vdup_n##s(__b)); }
#define __NEON_FUSED_BY_NUMBER(q, s, V, E, U, S, T, B, k, l, name, insn) \
  __NEON V##_t name##q##_n##s(V##_t __a, V##_t __b, E __c) {             \
    return name##q##s(__a, __b, vdup##q##_n##s(__c));                    \
  }
__NEON_LONG_BY_LANE(_s16, int16x4_t, int16x8_t, int32x4_t)
__NEON_LONG_BY_LANE(_s32, int32x2_t, int32x4_t, int64x2_t)
__NEON_LONG_BY_LANE(_u16, uint16x4_t, uint16x8_t, uint32x4_t)
__NEON_LONG_BY_LANE(_u32, uint32x2_t, uint32x4_t, uint64x2_t)
__NEON_DOUBLING(_s16, int16_t, int16x4_t, int16x8_t, "4h", "8h", int32x4_t, "4s")
__NEON_DOUBLING(_s32, int32_t, int32x2_t, int32x4_t, "2s", "4s", int64x2_t, "2d")
__NEON_BY_LANE(_f32, float32x2_t, float32x4_t)
__NEON_BOTH_SIZES(__NEON_PLUS_TIMES, vfma, _f32, float32x2_t, float32x4_t)
__NEON_BOTH_SIZES(__NEON_PLUS_TIMES, vfms, _f32, float32x2_t, float32x4_t)
__NEON_TIMES(vmulq, _f64, float64x2_t, float64x2_t, float64x1_t, float64x2_t, vdupq)
__NEON_PLUS_TIMES(vfmaq, _f64, float64x2_t, float64x2_t, float64x1_t, float64x2_t, vdupq)
__NEON_FLOATS(__NEON_FUSED_BY_NUMBER, vfma, )
__NEON_FLOATS(__NEON_FUSED_BY_NUMBER, vfms, )

/* Conversions */
#define __NEON_CONVERT(R, V, name, insn, RT, T) \
  __NEON R name(V __a) { __NEON_RETURN(R, insn " %0." RT ", %1." T, "w"(__a)); }
#define __NEON_CONVERSIONS(q, f, F, s, I, T, k)         \
  __NEON_CONVERT(F, I, vcvt##q##f##s, k "cvtf", T, T)   \
  __NEON_CONVERT(I, F, vcvt##q##s##f, "fcvtz" k, T, T)  \
  __NEON_CONVERT(I, F, vcvta##q##s##f, "fcvta" k, T, T) \
  __NEON_CONVERT(I, F, vcvtm##q##s##f, "fcvtm" k, T, T) \
  __NEON_CONVERT(I, F, vcvtn##q##s##f, "fcvtn" k, T, T) \
  __NEON_CONVERT(I, F, vcvtp##q##s##f, "fcvtp" k, T, T)
__NEON_CONVERSIONS(, _f32, float32x2_t, _s32, int32x2_t, "2s", "s")
__NEON_CONVERSIONS(, _f32, float32x2_t, _u32, uint32x2_t, "2s", "u")
__NEON_CONVERSIONS(q, _f32, float32x4_t, _s32, int32x4_t, "4s", "s")
__NEON_CONVERSIONS(q, _f32, float32x4_t, _u32, uint32x4_t, "4s", "u")
__NEON_CONVERSIONS(q, _f64, float64x2_t, _s64, int64x2_t, "2d", "s")
__NEON_CONVERSIONS(q, _f64, float64x2_t, _u64, uint64x2_t, "2d", "u")
__NEON_CONVERT(float64x2_t, float32x2_t, vcvt_f64_f32, "fcvtl", "2d", "2s")
__NEON_CONVERT(float32x2_t, float64x2_t, vcvt_f32_f64, "fcvtn", "2s", "2d")

/* Permutations */
#define __NEON_PERMUTE(q, s, V, E, U, S, T, B, k, l, name, insn)          \
  __NEON_TWO(V##_t, V##_t, name##1##q##s, insn "1", T)                    \
  __NEON_TWO(V##_t, V##_t, name##2##q##s, insn "2", T)                    \
  __NEON V##x2_t name##q##s(V##_t __a, V##_t __b) {                       \
    return (V##x2_t){{name##1##q##s(__a, __b), name##2##q##s(__a, __b)}}; \
  }
__NEON_MANY_LANES(__NEON_PERMUTE, vzip, "zip")
__NEON_MANY_LANES(__NEON_PERMUTE, vuzp, "uzp")
__NEON_MANY_LANES(__NEON_PERMUTE, vtrn, "trn")
__NEON_BYTES(__NEON_UNARY, vrev16, "rev16")
__NEON_BYTES(__NEON_UNARY, vrev32, "rev32")
__NEON_HALVES(__NEON_UNARY, vrev32, "rev32")
__NEON_NARROW(__NEON_UNARY, vrev64, "rev64")
__NEON_CONVERT(float32x2_t, float32x2_t, vrev64_f32, "rev64", "2s", "2s")
__NEON_CONVERT(float32x4_t, float32x4_t, vrev64q_f32, "rev64", "4s", "4s")

/* An index past one table is out of range for it, and is tried in the next. */
#define __NEON_TABLES(s, D, Q, U, q, T)                                    \
  __NEON D vqtbl1##q##s(Q##_t __t, U __i) {                                \
    __NEON_RETURN(D, "tbl %0." T ", {%1.16b}, %2." T, "w"(__t), "w"(__i)); \
  }                                                                        \
  __NEON D vqtbx1##q##s(D __a, Q##_t __t, U __i) {                         \
    __NEON_UPDATE("tbx %0." T ", {%1.16b}, %2." T, "w"(__t), "w"(__i));    \
  }                                                                        \
  __NEON_TABLE_OF(s, D, Q, U, q, 2)                                        \
  __NEON_TABLE_OF(s, D, Q, U, q, 3)                                        \
  __NEON_TABLE_OF(s, D, Q, U, q, 4)
#define __NEON_TABLE_OF(s, D, Q, U, q, n)                                                 \
  __NEON D vqtbx##n##q##s(D __a, Q##x##n##_t __t, U __i) {                                \
    for (int __k = 0; __k < n; __k++)                                                     \
      __a = vqtbx1##q##s(__a, __t.val[__k], vsub##q##_u8(__i, vdup##q##_n_u8(16 * __k))); \
    return __a;                                                                           \
  }                                                                                       \
  __NEON D vqtbl##n##q##s(Q##x##n##_t __t, U __i) {                                       \
    return vqtbx##n##q##s(vdup##q##_n##s(0), __t, __i);                                   \
  }
#define __NEON_SHORT_TABLES(s, D, Q)                                                 \
  __NEON D##_t vtbl1##s(D##_t __t, D##_t __i) {                                      \
    return vqtbl1##s(vcombine##s(__t, vdup_n##s(0)), (uint8x8_t)__i);                \
  }                                                                                  \
  __NEON D##_t vtbl2##s(D##x2_t __t, D##_t __i) {                                    \
    return vqtbl1##s(vcombine##s(__t.val[0], __t.val[1]), (uint8x8_t)__i);           \
  }                                                                                  \
  __NEON D##_t vtbl4##s(D##x4_t __t, D##_t __i) {                                    \
    Q##x2_t __whole = {                                                              \
        {vcombine##s(__t.val[0], __t.val[1]), vcombine##s(__t.val[2], __t.val[3])}}; \
    return vqtbl2##s(__whole, (uint8x8_t)__i);                                       \
  }                                                                                  \
  __NEON D##_t vtbl3##s(D##x3_t __t, D##_t __i) {                                    \
    return vtbl4##s((D##x4_t){{__t.val[0], __t.val[1], __t.val[2]}}, __i);           \
  }
__NEON_TABLES(_s8, int8x8_t, int8x16, uint8x8_t, , "8b")
__NEON_TABLES(_u8, uint8x8_t, uint8x16, uint8x8_t, , "8b")
__NEON_TABLES(_s8, int8x16_t, int8x16, uint8x16_t, q, "16b")
__NEON_TABLES(_u8, uint8x16_t, uint8x16, uint8x16_t, q, "16b")
__NEON_SHORT_TABLES(_s8, int8x8, int8x16)
__NEON_SHORT_TABLES(_u8, uint8x8, uint8x16)

/* Carry-less products and AES */
typedef uint8_t poly8_t;
typedef uint64_t poly64_t;
typedef unsigned __int128 poly128_t;
typedef uint8x8_t poly8x8_t;
typedef uint8x16_t poly8x16_t;
typedef uint64x1_t poly64x1_t;
typedef uint64x2_t poly64x2_t;
__NEON uint8x16_t __neon_product(uint64x1_t __a, uint64x1_t __b) {
  __NEON_RETURN(uint8x16_t, "pmull %0.1q, %1.1d, %2.1d", "w"(__a), "w"(__b));
}
__NEON poly128_t vmull_p64(poly64_t __a, poly64_t __b) {
  return (poly128_t)__neon_product(vcreate_u64(__a), vcreate_u64(__b));
}
__NEON poly128_t vmull_high_p64(poly64x2_t __a, poly64x2_t __b) {
  return vmull_p64(__a[1], __b[1]);
}
__NEON uint8x16_t vreinterpretq_u8_p128(poly128_t __a) { return (uint8x16_t)__a; }
__NEON uint64x2_t vreinterpretq_u64_p128(poly128_t __a) { return (uint64x2_t)__a; }
#define vreinterpretq_p64_u8 vreinterpretq_u64_u8
#define vreinterpretq_u8_p64 vreinterpretq_u8_u64
#define vreinterpretq_p64_u64 vreinterpretq_u64_u64
#define vreinterpretq_u64_p64 vreinterpretq_u64_u64
#define vgetq_lane_p64 vgetq_lane_u64
#define vget_low_p64 vget_low_u64
#define vget_high_p64 vget_high_u64
#define vld1q_p64 vld1q_u64
__NEON uint8x16_t vaeseq_u8(uint8x16_t __a, uint8x16_t __b) {
  __NEON_UPDATE("aese %0.16b, %1.16b", "w"(__b));
}
__NEON uint8x16_t vaesdq_u8(uint8x16_t __a, uint8x16_t __b) {
  __NEON_UPDATE("aesd %0.16b, %1.16b", "w"(__b));
}
__NEON_CONVERT(uint8x16_t, uint8x16_t, vaesmcq_u8, "aesmc", "16b", "16b")
__NEON_CONVERT(uint8x16_t, uint8x16_t, vaesimcq_u8, "aesimc", "16b", "16b")

/* The count must be part of the instruction, so these are macros. */
#define __NEON_EXTRACT(V, B, a, b, n)                                   \
  __extension__({                                                       \
    V __neon_r;                                                         \
    __asm__("ext %0." B ", %1." B ", %2." B ", %3"                      \
            : "=w"(__neon_r)                                            \
            : "w"((V)(a)), "w"((V)(b)), "i"((n) * sizeof __neon_r[0])); \
    __neon_r;                                                           \
  })
#define vext_s8(a, b, n) __NEON_EXTRACT(int8x8_t, "8b", a, b, n)
#define vextq_s8(a, b, n) __NEON_EXTRACT(int8x16_t, "16b", a, b, n)
#define vext_s16(a, b, n) __NEON_EXTRACT(int16x4_t, "8b", a, b, n)
#define vextq_s16(a, b, n) __NEON_EXTRACT(int16x8_t, "16b", a, b, n)
#define vext_s32(a, b, n) __NEON_EXTRACT(int32x2_t, "8b", a, b, n)
#define vextq_s32(a, b, n) __NEON_EXTRACT(int32x4_t, "16b", a, b, n)
#define vextq_s64(a, b, n) __NEON_EXTRACT(int64x2_t, "16b", a, b, n)
#define vext_u8(a, b, n) __NEON_EXTRACT(uint8x8_t, "8b", a, b, n)
#define vextq_u8(a, b, n) __NEON_EXTRACT(uint8x16_t, "16b", a, b, n)
#define vext_u16(a, b, n) __NEON_EXTRACT(uint16x4_t, "8b", a, b, n)
#define vextq_u16(a, b, n) __NEON_EXTRACT(uint16x8_t, "16b", a, b, n)
#define vext_u32(a, b, n) __NEON_EXTRACT(uint32x2_t, "8b", a, b, n)
#define vextq_u32(a, b, n) __NEON_EXTRACT(uint32x4_t, "16b", a, b, n)
#define vextq_u64(a, b, n) __NEON_EXTRACT(uint64x2_t, "16b", a, b, n)
#define vext_f32(a, b, n) __NEON_EXTRACT(float32x2_t, "8b", a, b, n)
#define vextq_f32(a, b, n) __NEON_EXTRACT(float32x4_t, "16b", a, b, n)
#define vextq_f64(a, b, n) __NEON_EXTRACT(float64x2_t, "16b", a, b, n)

#pragma pop_macro("q")

#endif
