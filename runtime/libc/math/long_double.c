/* The functions of <math.h> for long double. */
#define REAL_IS_LONG_DOUBLE 1

#include "generic/arithmetic.h"
#include "generic/compare.h"
#include "generic/exponential.h"
#include "generic/hyperbolic.h"
#include "generic/inverse_trigonometric.h"
#include "generic/logarithm.h"
#include "generic/parts.h"
#include "generic/power.h"
#include "generic/remainder.h"
#include "generic/rounding.h"
#include "generic/trigonometric.h"
