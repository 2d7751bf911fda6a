#pragma once

#include <stdarg.h>

/* The body of a variadic function that returns the result of `call`, in which `list` names the
 * arguments after `last`. */
#define RETURN_WITH_LIST(last, call) \
  va_list list;                      \
  va_start(list, last);              \
  int result = call;                 \
  va_end(list);                      \
  return result

/* The same for a function that returns nothing. */
#define CALL_WITH_LIST(last, call) \
  va_list list;                    \
  va_start(list, last);            \
  call;                            \
  va_end(list)
