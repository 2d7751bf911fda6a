/* Environment variables. Strings that setenv made are never freed, since a caller of getenv may
 * still hold them; they are kept in a tree and used again, so repeating a setting costs nothing. */
#include "internal/lock.h"
#include <errno.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char **owned_array;
static void *owned_strings;
static int lock;

static bool has_name(const char *entry, const char *name, size_t length) {
  return entry[0] == name[0] && strncmp(entry, name, length) == 0 && entry[length] == '=';
}

static char **find(const char *name, size_t length) {
  for (char **entry = environ; entry && *entry; entry++) {
    if (has_name(*entry, name, length)) return entry;
  }
  return NULL;
}

char *getenv(const char *name) {
  size_t length = strlen(name);
  char **entry = find(name, length);
  return entry ? *entry + length + 1 : NULL;
}

char *secure_getenv(const char *name) {
  return __process.is_secure ? NULL : getenv(name);
}

static int install(char *setting, size_t name_length) {
  char **existing = find(setting, name_length);
  if (existing) {
    *existing = setting;
    return 0;
  }
  size_t count = 0;
  while (environ && environ[count]) count++;
  bool is_owned = environ == owned_array;
  char **array = realloc(owned_array, (count + 2) * sizeof *array);
  if (!array) return -1;
  if (!is_owned) memcpy(array, environ, count * sizeof *array);
  array[count] = setting;
  array[count + 1] = NULL;
  environ = owned_array = array;
  return 0;
}

static bool is_valid_name(const char *name) {
  return name && *name && !strchr(name, '=');
}

static int compare_strings(const void *left, const void *right) {
  return strcmp(left, right);
}

int setenv(const char *name, const char *value, int overwrite) {
  if (!is_valid_name(name)) return FAIL(EINVAL);
  HOLD_LOCK(&lock);
  size_t length = strlen(name);
  if (!overwrite && find(name, length)) return 0;
  char *setting = malloc(length + strlen(value) + 2);
  if (!setting) return -1;
  strcpy(stpcpy(stpcpy(setting, name), "="), value);
  char **known = tsearch(setting, &owned_strings, compare_strings);
  if (!known || *known != setting) free(setting);
  return known ? install(*known, length) : -1;
}

int unsetenv(const char *name) {
  if (!is_valid_name(name)) return FAIL(EINVAL);
  if (!environ) return 0;
  HOLD_LOCK(&lock);
  size_t length = strlen(name);
  char **kept = environ;
  for (char **entry = environ; *entry; entry++) {
    if (!has_name(*entry, name, length)) *kept++ = *entry;
  }
  *kept = NULL;
  return 0;
}

int putenv(char *setting) {
  char *equals = strchr(setting, '=');
  if (!equals) return unsetenv(setting);
  HOLD_LOCK(&lock);
  return install(setting, equals - setting);
}

int clearenv(void) {
  environ = NULL;
  return 0;
}
