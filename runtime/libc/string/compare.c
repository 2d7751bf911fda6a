/* Orderings of strings. Both locales collate by code point, which is the order of the bytes. */
#include "internal/libc.h"
#include <ctype.h>
#include <string.h>

int bcmp(const void *left, const void *right, size_t size) {
  return memcmp(left, right, size);
}

int strcoll(const char *left, const char *right) {
  return strcmp(left, right);
}

int strcoll_l(const char *left, const char *right, locale_t locale) {
  return strcmp(left, right);
}

int strncasecmp(const char *left, const char *right, size_t limit) {
  for (size_t index = 0; index < limit; index++) {
    if (left[index] != right[index]) {
      int difference = tolower((unsigned char)left[index]) - tolower((unsigned char)right[index]);
      if (difference) return difference;
    } else if (!left[index]) {
      break;
    }
  }
  return 0;
}

int strcasecmp(const char *left, const char *right) {
  return strncasecmp(left, right, SIZE_MAX);
}

/* Runs of digits compare as numbers; one with a leading zero is a fraction, and comes first. */
int strverscmp(const char *left, const char *right) {
  size_t index = 0, run = 0;
  bool is_all_zeros = true;
  for (; left[index] == right[index]; index++) {
    if (!left[index]) return 0;
    if (!isdigit(left[index])) run = index + 1;
    is_all_zeros = run > index || (is_all_zeros && left[index] == '0');
  }
  if (left[run] - '1' < 9u && right[run] - '1' < 9u) {
    size_t end = index;
    while (isdigit(left[end]) && isdigit(right[end])) end++;
    if (isdigit(left[end]) != isdigit(right[end])) return isdigit(left[end]) ? 1 : -1;
  } else if (is_all_zeros && run < index && isdigit(left[index]) != isdigit(right[index])) {
    return isdigit(left[index]) ? -1 : 1;
  }
  return (unsigned char)left[index] - (unsigned char)right[index];
}
