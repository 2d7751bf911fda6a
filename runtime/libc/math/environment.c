/* <fenv.h>. Each function reads the processor's whole environment, edits it and writes it back. */
#include "floating.h"
#include <float.h>

int fetestexcept(int exceptions) {
  return cpu_flags(cpu_get_environment()) & exceptions;
}

int fegetexceptflag(fexcept_t *flags, int exceptions) {
  *flags = fetestexcept(exceptions);
  return 0;
}

int fetestexceptflag(const fexcept_t *flags, int exceptions) {
  return *flags & exceptions;
}

int fesetexceptflag(const fexcept_t *flags, int exceptions) {
  fenv_t state = cpu_get_environment();
  int kept = cpu_flags(state) & ~exceptions;
  cpu_set_environment(cpu_with_flags(state, kept | (*flags & exceptions)));
  return 0;
}

int feclearexcept(int exceptions) {
  return fesetexceptflag(&(fexcept_t){0}, exceptions);
}

int fesetexcept(int exceptions) {
  return fesetexceptflag(&(fexcept_t){FE_ALL_EXCEPT}, exceptions);
}

int feraiseexcept(int exceptions) {
  /* Only arithmetic springs a trap. */
  static const struct {
    int exception;
    float dividend, divisor;
  } causes[] = {
      {FE_INVALID, 0, 0},
      {FE_DIVBYZERO, 1, 0},
      {FE_OVERFLOW, FLT_MAX, FLT_MIN},
      {FE_UNDERFLOW, FLT_MIN, FLT_MAX},
      {FE_INEXACT, 1, 3},
  };

  int trapped = exceptions & fegetexcept();
  for (size_t index = 0; index < LENGTH_OF(causes); index++) {
    volatile float operand = causes[index].dividend;
    if (trapped & causes[index].exception) operand /= causes[index].divisor;
  }
  return fesetexcept(exceptions);
}

int fegetround(void) {
  return cpu_rounding(cpu_get_environment());
}

int fesetround(int mode) {
  if (mode != FE_TONEAREST && mode != FE_DOWNWARD && mode != FE_UPWARD && mode != FE_TOWARDZERO)
    return 1;
  cpu_set_environment(cpu_with_rounding(cpu_get_environment(), mode));
  return fegetround() != mode;
}

int fegetenv(fenv_t *state) {
  *state = cpu_get_environment();
  return 0;
}

ALIAS(fegetmode, fegetenv);

int fesetenv(const fenv_t *state) {
  cpu_set_environment(state == FE_DFL_ENV ? CPU_DEFAULT_ENVIRONMENT : *state);
  return 0;
}

int fesetmode(const femode_t *modes) {
  int raised = fetestexcept(FE_ALL_EXCEPT);
  fesetenv(modes);
  cpu_set_environment(cpu_with_flags(cpu_get_environment(), raised));
  return 0;
}

int feholdexcept(fenv_t *saved) {
  *saved = cpu_get_environment();
  cpu_set_environment(cpu_with_traps(cpu_with_flags(*saved, 0), 0));
  return 0;
}

int feupdateenv(const fenv_t *state) {
  int raised = fetestexcept(FE_ALL_EXCEPT);
  fesetenv(state);
  return feraiseexcept(raised);
}

int fegetexcept(void) {
  return cpu_traps(cpu_get_environment());
}

/* Returns the traps that were enabled before, or -1 if the processor has none. */
static int change_traps(int enabled, int disabled) {
  fenv_t state = cpu_get_environment();
  int traps = cpu_traps(state);
  cpu_set_environment(cpu_with_traps(state, (traps | enabled) & ~disabled & FE_ALL_EXCEPT));
  return enabled & FE_ALL_EXCEPT & ~fegetexcept() ? -1 : traps;
}

int feenableexcept(int exceptions) {
  return change_traps(exceptions, 0);
}

int fedisableexcept(int exceptions) {
  return change_traps(0, exceptions);
}
