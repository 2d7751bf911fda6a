/* Assertions that name their line, and seeded random values that are the same on every library. */
#define _GNU_SOURCE
#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition)                                                                    \
  ((condition)                                                                              \
       ? (void)0                                                                            \
       : (fprintf(stderr, "%s:%d: %s (errno %d)\n", __FILE__, __LINE__, #condition, errno), \
          _Exit(1)))
#define CHECK_TEXT(actual, expected) CHECK(strcmp(actual, expected) == 0)
#define CHECK_FAILS(call, code) CHECK((errno = 0, (long)(call) == -1 && errno == (code)))
#define LENGTH_OF(array) (sizeof(array) / sizeof(array)[0])
#define PICK(array) (array)[below(LENGTH_OF(array))]

/* Defined for WASI, and for the build with glibc that it is compared with: there is one rounding
 * mode, and the width of long must not show. */
#ifdef LIKE_WASI
#define ROUNDING_MODES FE_TONEAREST, FE_TONEAREST, FE_TONEAREST, FE_TONEAREST
#define IF_LONG_IS_WIDE(...)
#else
#define ROUNDING_MODES FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO
#define IF_LONG_IS_WIDE(...) __VA_ARGS__
#endif

static uint64_t random_state = 1;

/* SplitMix64. Call it at most once between sequence points, or compilers may differ. */
static inline uint64_t random_bits(void) {
  uint64_t value = random_state += 0x9e3779b97f4a7c15;
  value = (value ^ value >> 30) * 0xbf58476d1ce4e5b9;
  value = (value ^ value >> 27) * 0x94d049bb133111eb;
  return value ^ value >> 31;
}

static inline int below(int limit) {
  return random_bits() % limit;
}

/* Up to `limit` pieces chosen from a list with '|' between them. */
static inline char *random_text(char *text, int limit, const char *pieces) {
  int piece_count = 1;
  for (const char *cursor = pieces; *cursor; cursor++) piece_count += *cursor == '|';
  char *end = text;
  for (int left = below(limit + 1); left > 0; left--) {
    const char *piece = pieces;
    for (int skipped = below(piece_count); skipped > 0; piece++) skipped -= *piece == '|';
    while (*piece && *piece != '|') *end++ = *piece++;
  }
  *end = 0;
  return text;
}

static inline void print_bytes(const void *bytes, size_t size) {
  while (size > 0) printf("%02x", ((const unsigned char *)bytes)[--size]);
  putchar(' ');
}

static inline void write_file(const char *path, const char *text) {
  FILE *file = fopen(path, "w");
  CHECK(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

/* Takes the seed from the command line, and returns the number of rounds to run. */
static inline int start_rounds(char **arguments) {
  random_state = atoi(arguments[1]);
  return atoi(arguments[2]);
}
