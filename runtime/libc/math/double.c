/* The functions of <math.h> and <complex.h> for double. */
#define REAL_IS_DOUBLE 1

#include "everyday_float.h"
#include "generic/all.h"
