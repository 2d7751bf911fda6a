/* Counting the bits that are set. */
#ifndef _POPCNTINTRIN_H_INCLUDED
#define _POPCNTINTRIN_H_INCLUDED

#include <__quern_intrin.h>

__SCALAR(_mm_popcnt_u32, int, unsigned, popcnt)
__SCALAR(_mm_popcnt_u64, long long, unsigned long long, popcnt)

#endif
