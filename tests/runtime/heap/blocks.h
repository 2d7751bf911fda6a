#include <stdio.h>
#include <stdlib.h>

#define CHECK(condition) \
  ((condition) ? (void)0 : (fprintf(stderr, "line %d: %s\n", __LINE__, #condition), exit(1)))

static size_t below(unsigned long long *state, size_t limit) {
  *state = *state * 6364136223846793005 + 1442695040888963407;
  return (*state >> 24) % limit;
}

/* Each number of bits is as likely as any other. */
static size_t any_size(unsigned long long *state, int bits) {
  return below(state, (size_t)1 << below(state, bits + 1));
}

/* A block that overlaps another, or the allocator's records, will not keep its stamp. Long blocks
 * are stamped at intervals, which any overlap of whole pages still crosses. */
static void stamp(unsigned char *block, size_t size, unsigned char value) {
  for (size_t at = 0; at < size; at += at < 4096 ? 1 : 4096) block[at] = value;
}

static int has_stamp(const unsigned char *block, size_t size, unsigned char value) {
  for (size_t at = 0; at < size; at += at < 4096 ? 1 : 4096) {
    if (block[at] != value) return 0;
  }
  return 1;
}
