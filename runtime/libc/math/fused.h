/* The operations on long double that are done in wide integers. */
#pragma once

#include "internal/libc.h"

/* x * y + z, rounded once: in the current mode, or to odd. */
HIDDEN long double __fuse(long double x, long double y, long double z, bool to_odd);
/* For binary128, which no processor here has an instruction for. */
HIDDEN long double __square_root(long double x);
