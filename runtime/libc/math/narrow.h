#pragma once

#include "internal/libc.h"
#include <errno.h>
#include <math.h>

/* Rounds the result of a function on doubles to float, and reports it if that leaves the range. */
static inline float narrow(double wide) {
  float result = wide;
  if (UNLIKELY(result == 0 || isinf(result)) && result != wide) errno = ERANGE;
  return result;
}
