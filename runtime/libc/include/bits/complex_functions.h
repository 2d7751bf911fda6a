/* The functions of <complex.h> for one type, __REAL, whose suffix __NAME adds. */

__REAL __NAME(cabs)(__REAL _Complex);
__REAL __NAME(carg)(__REAL _Complex);
__REAL __NAME(cimag)(__REAL _Complex);
__REAL __NAME(creal)(__REAL _Complex);
__REAL _Complex __NAME(cacos)(__REAL _Complex);
__REAL _Complex __NAME(cacosh)(__REAL _Complex);
__REAL _Complex __NAME(casin)(__REAL _Complex);
__REAL _Complex __NAME(casinh)(__REAL _Complex);
__REAL _Complex __NAME(catan)(__REAL _Complex);
__REAL _Complex __NAME(catanh)(__REAL _Complex);
__REAL _Complex __NAME(ccos)(__REAL _Complex);
__REAL _Complex __NAME(ccosh)(__REAL _Complex);
__REAL _Complex __NAME(cexp)(__REAL _Complex);
__REAL _Complex __NAME(clog)(__REAL _Complex);
__REAL _Complex __NAME(conj)(__REAL _Complex);
__REAL _Complex __NAME(cproj)(__REAL _Complex);
__REAL _Complex __NAME(csin)(__REAL _Complex);
__REAL _Complex __NAME(csinh)(__REAL _Complex);
__REAL _Complex __NAME(csqrt)(__REAL _Complex);
__REAL _Complex __NAME(ctan)(__REAL _Complex);
__REAL _Complex __NAME(ctanh)(__REAL _Complex);
__REAL _Complex __NAME(cpow)(__REAL _Complex, __REAL _Complex);

#undef __REAL
#undef __NAME
