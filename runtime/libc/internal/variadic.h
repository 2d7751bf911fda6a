/* Shorthands for functions with a variable number of arguments. */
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

/* The optional last argument of open, fcntl and ioctl. If it was not passed, the kernel does not
 * look at it either. */
#define OPTIONAL_ARGUMENT(last, type) \
  ({                                  \
    va_list list;                     \
    va_start(list, last);             \
    type value = va_arg(list, type);  \
    va_end(list);                     \
    value;                            \
  })
