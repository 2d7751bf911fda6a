/* The functions of <complex.h> that need no arithmetic of their own. */
#pragma once

#include "real.h"
#include <complex.h>

typedef __typeof((Real)0 * I) Complex;

static inline Complex make_complex(Real x, Real y) {
  return __builtin_complex(x, y);
}

Real NAME(creal)(Complex z) {
  return __real__ z;
}

Real NAME(cimag)(Complex z) {
  return __imag__ z;
}

Complex NAME(conj)(Complex z) {
  return make_complex(__real__ z, -__imag__ z);
}

Complex NAME(cproj)(Complex z) {
  if (!isinf(__real__ z) && !isinf(__imag__ z)) return z;
  return make_complex(INFINITY, with_sign_of(0, __imag__ z));
}

Real NAME(cabs)(Complex z) {
  return NAME(hypot)(__real__ z, __imag__ z);
}

Real NAME(carg)(Complex z) {
  return NAME(atan2)(__imag__ z, __real__ z);
}
