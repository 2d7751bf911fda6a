/* The functions of <math.h> for one type, __REAL, whose suffix __NAME adds. */

__REAL __NAME(acos)(__REAL);
__REAL __NAME(asin)(__REAL);
__REAL __NAME(atan)(__REAL);
__REAL __NAME(cos)(__REAL);
__REAL __NAME(sin)(__REAL);
__REAL __NAME(tan)(__REAL);
__REAL __NAME(acosh)(__REAL);
__REAL __NAME(asinh)(__REAL);
__REAL __NAME(atanh)(__REAL);
__REAL __NAME(cosh)(__REAL);
__REAL __NAME(sinh)(__REAL);
__REAL __NAME(tanh)(__REAL);
__REAL __NAME(exp)(__REAL);
__REAL __NAME(exp2)(__REAL);
__REAL __NAME(expm1)(__REAL);
__REAL __NAME(log)(__REAL);
__REAL __NAME(log10)(__REAL);
__REAL __NAME(log1p)(__REAL);
__REAL __NAME(log2)(__REAL);
__REAL __NAME(logb)(__REAL);
__REAL __NAME(cbrt)(__REAL);
__REAL __NAME(fabs)(__REAL);
__REAL __NAME(sqrt)(__REAL);
__REAL __NAME(erf)(__REAL);
__REAL __NAME(erfc)(__REAL);
__REAL __NAME(lgamma)(__REAL);
__REAL __NAME(tgamma)(__REAL);
__REAL __NAME(ceil)(__REAL);
__REAL __NAME(floor)(__REAL);
__REAL __NAME(nearbyint)(__REAL);
__REAL __NAME(rint)(__REAL);
__REAL __NAME(round)(__REAL);
__REAL __NAME(trunc)(__REAL);
__REAL __NAME(atan2)(__REAL, __REAL);
__REAL __NAME(hypot)(__REAL, __REAL);
__REAL __NAME(pow)(__REAL, __REAL);
__REAL __NAME(fmod)(__REAL, __REAL);
__REAL __NAME(remainder)(__REAL, __REAL);
__REAL __NAME(copysign)(__REAL, __REAL);
__REAL __NAME(nextafter)(__REAL, __REAL);
__REAL __NAME(fdim)(__REAL, __REAL);
__REAL __NAME(fmax)(__REAL, __REAL);
__REAL __NAME(fmin)(__REAL, __REAL);
__REAL __NAME(fma)(__REAL, __REAL, __REAL);
__REAL __NAME(frexp)(__REAL, int *);
__REAL __NAME(ldexp)(__REAL, int);
__REAL __NAME(scalbn)(__REAL, int);
__REAL __NAME(scalbln)(__REAL, long);
__REAL __NAME(modf)(__REAL, __REAL *);
__REAL __NAME(remquo)(__REAL, __REAL, int *);
__REAL __NAME(nexttoward)(__REAL, long double);
__REAL __NAME(nan)(const char *);
int __NAME(ilogb)(__REAL);
long __NAME(lrint)(__REAL);
long __NAME(lround)(__REAL);
long long __NAME(llrint)(__REAL);
long long __NAME(llround)(__REAL);

#ifdef __USE_ISOC23
__REAL __NAME(acospi)(__REAL);
__REAL __NAME(asinpi)(__REAL);
__REAL __NAME(atanpi)(__REAL);
__REAL __NAME(cospi)(__REAL);
__REAL __NAME(sinpi)(__REAL);
__REAL __NAME(tanpi)(__REAL);
__REAL __NAME(exp10)(__REAL);
__REAL __NAME(exp10m1)(__REAL);
__REAL __NAME(exp2m1)(__REAL);
__REAL __NAME(log10p1)(__REAL);
__REAL __NAME(log2p1)(__REAL);
__REAL __NAME(logp1)(__REAL);
__REAL __NAME(rsqrt)(__REAL);
__REAL __NAME(roundeven)(__REAL);
__REAL __NAME(nextup)(__REAL);
__REAL __NAME(nextdown)(__REAL);
__REAL __NAME(atan2pi)(__REAL, __REAL);
__REAL __NAME(powr)(__REAL, __REAL);
__REAL __NAME(fmaximum)(__REAL, __REAL);
__REAL __NAME(fminimum)(__REAL, __REAL);
__REAL __NAME(fmaximum_mag)(__REAL, __REAL);
__REAL __NAME(fminimum_mag)(__REAL, __REAL);
__REAL __NAME(fmaximum_num)(__REAL, __REAL);
__REAL __NAME(fminimum_num)(__REAL, __REAL);
__REAL __NAME(fmaximum_mag_num)(__REAL, __REAL);
__REAL __NAME(fminimum_mag_num)(__REAL, __REAL);
__REAL __NAME(compoundn)(__REAL, long long);
__REAL __NAME(pown)(__REAL, long long);
__REAL __NAME(rootn)(__REAL, long long);
__REAL __NAME(fromfp)(__REAL, int, unsigned);
__REAL __NAME(ufromfp)(__REAL, int, unsigned);
__REAL __NAME(fromfpx)(__REAL, int, unsigned);
__REAL __NAME(ufromfpx)(__REAL, int, unsigned);
long __NAME(llogb)(__REAL);
int __NAME(canonicalize)(__REAL *, const __REAL *);
int __NAME(totalorder)(const __REAL *, const __REAL *);
int __NAME(totalordermag)(const __REAL *, const __REAL *);
__REAL __NAME(getpayload)(const __REAL *);
int __NAME(setpayload)(__REAL *, __REAL);
int __NAME(setpayloadsig)(__REAL *, __REAL);
int __NAME(__iscanonical)(__REAL);
int __NAME(__issignaling)(__REAL);
#endif

#if defined __USE_MISC || defined __USE_XOPEN
__REAL __NAME(j0)(__REAL);
__REAL __NAME(j1)(__REAL);
__REAL __NAME(y0)(__REAL);
__REAL __NAME(y1)(__REAL);
__REAL __NAME(jn)(int, __REAL);
__REAL __NAME(yn)(int, __REAL);
#endif

#ifdef __USE_MISC
__REAL __NAME(gamma)(__REAL);
__REAL __NAME(significand)(__REAL);
__REAL __NAME(drem)(__REAL, __REAL);
int __NAME(finite)(__REAL);
#endif

#ifdef __USE_GNU
void __NAME(sincos)(__REAL, __REAL *, __REAL *);
#endif

#undef __REAL
#undef __NAME
