/* Selects the public definitions that differ between processors. */
#ifndef _BITS_CPU_H
#define _BITS_CPU_H

#include <bits/types.h>

#if defined __x86_64__
#include <bits/x86_64/abi.h>
#else
#error "the bundled C library does not support this processor"
#endif

#endif
