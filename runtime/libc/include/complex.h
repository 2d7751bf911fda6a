#ifndef _COMPLEX_H
#define _COMPLEX_H

#include <features.h>

#define __STDC_VERSION_COMPLEX_H__ 202311L

#define complex _Complex
#define _Complex_I (__extension__ 1.0iF)
#define I _Complex_I

#define CMPLXF(x, y) __builtin_complex((float)(x), (float)(y))
#define CMPLX(x, y) __builtin_complex((double)(x), (double)(y))
#define CMPLXL(x, y) __builtin_complex((long double)(x), (long double)(y))

#define __REAL float
#define __NAME(name) name##f
#include <bits/complex_functions.h>
#define __REAL double
#define __NAME(name) name
#include <bits/complex_functions.h>
#define __REAL long double
#define __NAME(name) name##l
#include <bits/complex_functions.h>

#endif
