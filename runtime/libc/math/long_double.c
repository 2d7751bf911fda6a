/* The functions of <math.h> and <complex.h> for long double. */
#define REAL_IS_LONG_DOUBLE 1

#include "generic/all.h"
