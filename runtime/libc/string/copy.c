/* Copying, joining and duplicating, on top of the vector routines in cpu/. */
#include "internal/libc.h"
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

size_t strnlen(const char *text, size_t limit) {
  const char *end = memchr(text, 0, limit);
  return end ? (size_t)(end - text) : limit;
}

void *mempcpy(void *target, const void *source, size_t size) {
  return (char *)memcpy(target, source, size) + size;
}

void *memccpy(void *target, const void *source, int last, size_t limit) {
  const char *found = memchr(source, last, limit);
  if (found) return mempcpy(target, source, found + 1 - (const char *)source);
  memcpy(target, source, limit);
  return NULL;
}

char *stpcpy(char *target, const char *source) {
  return (char *)mempcpy(target, source, strlen(source) + 1) - 1;
}

char *strcpy(char *target, const char *source) {
  return memcpy(target, source, strlen(source) + 1);
}

char *stpncpy(char *target, const char *source, size_t size) {
  size_t length = strnlen(source, size);
  return memset(mempcpy(target, source, length), 0, size - length);
}

char *strncpy(char *target, const char *source, size_t size) {
  stpncpy(target, source, size);
  return target;
}

char *strcat(char *target, const char *source) {
  strcpy(target + strlen(target), source);
  return target;
}

char *strncat(char *target, const char *source, size_t limit) {
  *(char *)mempcpy(target + strlen(target), source, strnlen(source, limit)) = 0;
  return target;
}

size_t strlcpy(char *target, const char *source, size_t size) {
  size_t length = strlen(source);
  if (size > 0) *(char *)mempcpy(target, source, MIN(length, size - 1)) = 0;
  return length;
}

size_t strlcat(char *target, const char *source, size_t size) {
  size_t length = strnlen(target, size);
  return length + strlcpy(target + length, source, size - length);
}

size_t strxfrm(char *target, const char *source, size_t size) {
  return strlcpy(target, source, size);
}

size_t strxfrm_l(char *target, const char *source, size_t size, locale_t locale) {
  return strxfrm(target, source, size);
}

char *strndup(const char *text, size_t limit) {
  size_t length = strnlen(text, limit);
  char *copy = malloc(length + 1);
  if (copy) *(char *)mempcpy(copy, text, length) = 0;
  return copy;
}

char *strdup(const char *text) {
  return strndup(text, SIZE_MAX);
}

void *memset_explicit(void *target, int byte, size_t size) {
  memset(target, byte, size);
  __asm__ volatile("" : : "r"(target) : "memory");
  return target;
}

void explicit_bzero(void *target, size_t size) {
  memset_explicit(target, 0, size);
}

void bzero(void *target, size_t size) {
  memset(target, 0, size);
}

void bcopy(const void *source, void *target, size_t size) {
  memmove(target, source, size);
}

void swab(const void *source, void *target, ssize_t size) {
  const char *from = source;
  for (char *to = target; size > 1; size -= 2, from += 2, to += 2) {
    char first = from[0];
    to[0] = from[1];
    to[1] = first;
  }
}
