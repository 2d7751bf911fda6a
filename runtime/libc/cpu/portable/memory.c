/* Copying and filling, for processors with vector registers and fast unaligned accesses. A short
 * block is covered by two accesses that may overlap, with every load before any store. */
#include "cpu.h"
#include <string.h>

typedef uint64_t chunk __attribute__((vector_size(16), aligned(1)));
typedef uint32_t unaligned_half __attribute__((aligned(1)));

/* An engine's own routine is the fastest, but calling it costs as much as this many bytes do. */
enum { ENGINE_THRESHOLD = 128 };

#define AT(type, base, offset) (*(type *)((char *)(base) + (offset)))
#define COPY_ENDS(type)                                                             \
  do {                                                                              \
    type first = AT(type, source, 0), last = AT(type, source, size - sizeof(type)); \
    AT(type, target, 0) = first;                                                    \
    AT(type, target, size - sizeof(type)) = last;                                   \
  } while (0)
#define FILL_ENDS(type, value) \
  (AT(type, target, 0) = AT(type, target, size - sizeof(type)) = (value))

static inline void copy_long(void *target, const void *source, size_t size) {
#ifdef __wasm__
  if (size >= ENGINE_THRESHOLD) return __builtin_wasm_memory_copy(0, 0, target, source, size);
#endif
  chunk head[] = {AT(chunk, source, 0), AT(chunk, source, 16)};
  chunk tail[] = {AT(chunk, source, size - 32), AT(chunk, source, size - 16)};
  bool goes_up = (uintptr_t)target - (uintptr_t)source >= size;
  size_t step = goes_up ? 32 : -32;
  for (size_t left = (size - 33) / 32, at = goes_up ? 32 : size - 64; left > 0;
       left--, at += step) {
    chunk low = AT(chunk, source, at), high = AT(chunk, source, at + 16);
    AT(chunk, target, at) = low;
    AT(chunk, target, at + 16) = high;
  }
  AT(chunk, target, 0) = head[0];
  AT(chunk, target, 16) = head[1];
  AT(chunk, target, size - 32) = tail[0];
  AT(chunk, target, size - 16) = tail[1];
}

void *memmove(void *target, const void *source, size_t size) {
  if (size > 32) {
    copy_long(target, source, size);
  } else if (size >= 16) {
    COPY_ENDS(chunk);
  } else if (size >= 8) {
    COPY_ENDS(unaligned_word);
  } else if (size >= 4) {
    COPY_ENDS(unaligned_half);
  } else if (size > 0) {
    char middle = AT(char, source, size / 2);
    COPY_ENDS(char);
    AT(char, target, size / 2) = middle;
  }
  return target;
}

ALIAS(memcpy, memmove);

void *memset(void *target, int byte, size_t size) {
#ifdef __wasm__
  if (size >= ENGINE_THRESHOLD) return __builtin_wasm_memory_fill(0, target, byte, size), target;
#endif
  word bytes = EACH_BYTE(byte);
  if (size >= 16) {
    chunk wide = {bytes, bytes};
    for (size_t at = 16; 2 * at < size; at += 16)
      AT(chunk, target, at) = AT(chunk, target, size - at - 16) = wide;
    FILL_ENDS(chunk, wide);
  } else if (size >= 8) {
    FILL_ENDS(unaligned_word, bytes);
  } else if (size >= 4) {
    FILL_ENDS(unaligned_half, bytes);
  } else if (size > 0) {
    AT(char, target, size / 2) = FILL_ENDS(char, byte);
  }
  return target;
}
