/* Copying and filling with aligned accesses only. */
#include "cpu.h"
#include <string.h>

enum { WORD = sizeof(word), SHORT_SIZE = 2 * WORD };

static inline void copy_up(char *target, const char *source, size_t size) {
  if (size >= SHORT_SIZE) {
    for (; !is_word_aligned(target); size--) *target++ = *source++;
    for (; size >= 4 * WORD && is_word_aligned(source); size -= 4 * WORD) {
      const word *from = (const word *)source;
      word a = from[0], b = from[1], c = from[2], d = from[3], *to = (word *)target;
      to[0] = a, to[1] = b, to[2] = c, to[3] = d;
      target += 4 * WORD, source += 4 * WORD;
    }
    for (; size >= WORD; size -= WORD, target += WORD, source += WORD)
      *(word *)target = load_word(source);
  }
  while (size-- > 0) *target++ = *source++;
}

static inline void copy_down(char *target, const char *source, size_t size) {
  if (size >= SHORT_SIZE) {
    for (; !is_word_aligned(target + size); size--) target[size - 1] = source[size - 1];
    for (; size >= WORD; size -= WORD)
      *(word *)(target + size - WORD) = load_word(source + size - WORD);
  }
  while (size-- > 0) target[size] = source[size];
}

void *memmove(void *target, const void *source, size_t size) {
  if ((uintptr_t)target - (uintptr_t)source >= size)
    copy_up(target, source, size);
  else
    copy_down(target, source, size);
  return target;
}

ALIAS(memcpy, memmove);

void *memset(void *target, int byte, size_t size) {
  char *at = target;
  if (size >= SHORT_SIZE) {
    word bytes = EACH_BYTE(byte);
    for (; !is_word_aligned(at); size--) *at++ = byte;
    for (; size >= 4 * WORD; size -= 4 * WORD, at += 4 * WORD) {
      word *to = (word *)at;
      to[0] = to[1] = to[2] = to[3] = bytes;
    }
    for (; size >= WORD; size -= WORD, at += WORD) *(word *)at = bytes;
  }
  while (size-- > 0) *at++ = byte;
  return target;
}
