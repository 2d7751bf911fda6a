/* Where errno is. */
#include "internal/thread.h"
#include <errno.h>

#ifdef __wasi__
int __errno;

int *__errno_location(void) {
  return &__errno;
}
#else
int *__errno_location(void) {
  return &thread_self()->error_number;
}
#endif
