/* The engine behind the scanf family, and the place where its input comes from. */
#pragma once

#include "internal/text.h"
#include <stdarg.h>
#include <stdio.h>

struct source {
  /* Returns the next character, or EOF. */
  int (*get)(void *state);
  /* Takes back the character just read. */
  void (*unget)(void *state, int character);
  void *state;
  /* For wscanf: the characters are code points, and the format is in UTF-8. */
  bool is_wide;
};

HIDDEN int __scan(const struct source *source, const char *format, va_list list);
