/* Searching and comparing a word at a time. An aligned word never straddles a page, so reading
 * past the end of a string within one is safe. */
#include "cpu.h"
#include <string.h>

/* Finds the first byte that is `byte`, or 0 too if `stops_at_zero`, reading no word beyond `last`.
 */
static inline __attribute__((always_inline)) char *find(const void *start, int byte,
                                                        bool stops_at_zero, uintptr_t last) {
  const word *words = (const word *)((uintptr_t)start & -sizeof(word));
  word wanted = EACH_BYTE(byte), before = ((word)1 << (uintptr_t)start % sizeof(word) * 8) - 1;
  for (;; words++, before = 0) {
    word marks = first_zero_byte((*words ^ wanted) | before);
    if (stops_at_zero) marks |= first_zero_byte(*words | before);
    if (marks) return (char *)words + first_marked(marks);
    if (last != UINTPTR_MAX && last - (uintptr_t)words < sizeof(word)) return NULL;
  }
}

size_t strlen(const char *text) {
  return find(text, 0, false, UINTPTR_MAX) - text;
}

char *strchrnul(const char *text, int byte) {
  return find(text, byte, true, UINTPTR_MAX);
}

char *strchr(const char *text, int byte) {
  char *found = strchrnul(text, byte);
  return *found == (char)byte ? found : NULL;
}

void *memchr(const void *block, int byte, size_t size) {
  if (size == 0) return NULL;
  uintptr_t last = (uintptr_t)block + MIN(size - 1, UINTPTR_MAX - 1 - (uintptr_t)block);
  char *found = find(block, byte, false, last);
  return (uintptr_t)found <= last ? found : NULL;
}

static inline int difference(const void *left, const void *right, size_t index) {
  return ((const unsigned char *)left)[index] - ((const unsigned char *)right)[index];
}

int memcmp(const void *left, const void *right, size_t size) {
  size_t index = 0;
  for (; size - index >= sizeof(word); index += sizeof(word)) {
    word changes = load_word((const char *)left + index) ^ load_word((const char *)right + index);
    if (changes) return difference(left, right, index + first_marked(changes));
  }
  for (; index < size; index++) {
    if (difference(left, right, index)) return difference(left, right, index);
  }
  return 0;
}

static inline bool can_read_word(const char *text) {
  enum { SMALLEST_PAGE = 4096 };

  return UNALIGNED_IS_FAST ? (uintptr_t)text % SMALLEST_PAGE <= SMALLEST_PAGE - sizeof(word)
                           : is_word_aligned(text);
}

static inline __attribute__((always_inline)) int compare(const char *left, const char *right,
                                                         size_t limit) {
  for (size_t index = 0; index < limit;) {
    if (can_read_word(left + index) && can_read_word(right + index)) {
      word bytes = load_word(left + index);
      word stops = first_zero_byte(bytes) | (bytes ^ load_word(right + index));
      index += stops ? first_marked(stops) : sizeof(word);
      if (stops) return index < limit ? difference(left, right, index) : 0;
    } else {
      if (left[index] != right[index] || !left[index]) return difference(left, right, index);
      index++;
    }
  }
  return 0;
}

int strcmp(const char *left, const char *right) {
  return compare(left, right, SIZE_MAX);
}

int strncmp(const char *left, const char *right, size_t limit) {
  return compare(left, right, limit);
}
