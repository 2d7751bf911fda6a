/* Portable programs call these and expect that they may fail, so here they link, and always fail.
 */
#include "internal/libc.h"
#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

static bool has_error;

/* For a null pointer, 0 says that there is no shell. */
int system(const char *command) {
  return command ? FAIL(ENOSYS) : 0;
}

FILE *popen(const char *command, const char *mode) {
  return FAIL_NULL(ENOSYS);
}

int pclose(FILE *stream) {
  return FAIL(ECHILD);
}

void *dlopen(const char *name, int flags) {
  has_error = true;
  return NULL;
}

void *dlsym(void *handle, const char *name) {
  return dlopen(name, 0);
}

int dlclose(void *handle) {
  has_error = true;
  return -1;
}

char *dlerror(void) {
  char *message = has_error ? "wasm32-wasi has no shared libraries" : NULL;
  has_error = false;
  return message;
}
