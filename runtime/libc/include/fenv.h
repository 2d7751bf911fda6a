#ifndef _FENV_H
#define _FENV_H

#include <features.h>

#if defined __x86_64__
#include <bits/x86_64/fenv.h>
#elif defined __aarch64__
#include <bits/aarch64/fenv.h>
#elif defined __riscv
#include <bits/riscv64/fenv.h>
#elif defined __wasm32__
#include <bits/wasm32/fenv.h>
#else
#error "the bundled C library does not support this processor"
#endif

#ifndef FE_ALL_EXCEPT
#define FE_ALL_EXCEPT (FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW | FE_UNDERFLOW | FE_INEXACT)
#endif
#define FE_DFL_ENV ((const fenv_t *)-1)

typedef unsigned fexcept_t;

int feclearexcept(int);
int feraiseexcept(int);
int fetestexcept(int);
int fegetexceptflag(fexcept_t *, int);
int fesetexceptflag(const fexcept_t *, int);
int fegetround(void);
int fesetround(int);
int fegetenv(fenv_t *);
int fesetenv(const fenv_t *);
int feholdexcept(fenv_t *);
int feupdateenv(const fenv_t *);

#ifdef __USE_ISOC23
#define __STDC_VERSION_FENV_H__ 202311L
#define FE_DFL_MODE ((const femode_t *)-1)

typedef fenv_t femode_t;

int fesetexcept(int);
int fetestexceptflag(const fexcept_t *, int);
int fegetmode(femode_t *);
int fesetmode(const femode_t *);
#endif

#ifdef __USE_GNU
int feenableexcept(int);
int fedisableexcept(int);
int fegetexcept(void);
#endif

#endif
