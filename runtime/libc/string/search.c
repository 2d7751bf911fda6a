/* Finding bytes, sets of bytes and substrings. */
#include "cpu.h"
#include <ctype.h>
#include <string.h>

void *rawmemchr(const void *block, int byte) {
  return memchr(block, byte, SIZE_MAX);
}

void *memrchr(const void *block, int byte, size_t size) {
  unsigned char *bytes = (unsigned char *)block;
  for (; size >= 16; size -= 16) {
    unsigned matches = cpu_match_bytes(bytes + size - 16, byte);
    if (matches) return bytes + size + 15 - __builtin_clz(matches);
  }
  while (size-- > 0) {
    if (bytes[size] == (unsigned char)byte) return bytes + size;
  }
  return NULL;
}

char *strrchr(const char *text, int byte) {
  return memrchr(text, byte, strlen(text) + 1);
}

char *index(const char *text, int byte) {
  return strchr(text, byte);
}

char *rindex(const char *text, int byte) {
  return strrchr(text, byte);
}

/* The length of the prefix whose bytes are all in `set`, or all outside it. */
static inline size_t span(const char *text, const char *set, bool is_inside) {
  bool is_member[256] = {0};
  for (; *set; set++) is_member[(unsigned char)*set] = true;
  is_member[0] = !is_inside;
  size_t length = 0;
  while (is_member[(unsigned char)text[length]] == is_inside) length++;
  return length;
}

/* The same for a set of up to four bytes, an aligned block of 16 at a time. */
static inline size_t span_small_set(const char *text, const char *set, bool is_inside) {
  const char *block = (const char *)((uintptr_t)text & -16);
  for (unsigned wanted = 0xffff & 0xffff << (text - block);; block += 16, wanted = 0xffff) {
    unsigned members = is_inside ? 0 : cpu_match_bytes(block, 0);
    for (const char *member = set; *member; member++) members |= cpu_match_bytes(block, *member);
    unsigned stops = (is_inside ? ~members : members) & wanted;
    if (stops) return block + __builtin_ctz(stops) - text;
  }
}

static inline bool is_small(const char *set) {
  return !set[0] || !set[1] || !set[2] || !set[3] || !set[4];
}

size_t strspn(const char *text, const char *set) {
  return is_small(set) ? span_small_set(text, set, true) : span(text, set, true);
}

size_t strcspn(const char *text, const char *set) {
  if (!set[0] || !set[1]) return strchrnul(text, set[0]) - text;
  return is_small(set) ? span_small_set(text, set, false) : span(text, set, false);
}

char *strpbrk(const char *text, const char *set) {
  text += strcspn(text, set);
  return *text ? (char *)text : NULL;
}

char *strsep(char **rest, const char *separators) {
  char *token = *rest;
  if (!token) return NULL;
  *rest = strpbrk(token, separators);
  if (*rest) *(*rest)++ = 0;
  return token;
}

char *strtok_r(char *text, const char *separators, char **rest) {
  if (!text) text = *rest;
  if (!text) return NULL;
  text += strspn(text, separators);
  *rest = text + strcspn(text, separators);
  if (!*text) return NULL;
  if (**rest) *(*rest)++ = 0;
  return text;
}

char *strtok(char *text, const char *separators) {
  static char *rest;
  return strtok_r(text, separators, &rest);
}

/* Substrings are found by the two-way algorithm of Crochemore and Perrin, in linear time and
 * constant space. */
struct needle {
  const unsigned char *bytes;
  size_t length;
  bool ignores_case;
};

static inline int byte_at(const struct needle *needle, const unsigned char *bytes, size_t index) {
  return needle->ignores_case ? tolower(bytes[index]) : bytes[index];
}

/* Returns where the greatest suffix starts, under the order that `direction` (1 or -1) gives. */
static size_t greatest_suffix(const struct needle *needle, int direction, size_t *period) {
  size_t best = 0, rival = 1, matched = 0;
  *period = 1;
  while (rival + matched < needle->length) {
    int order = direction * (byte_at(needle, needle->bytes, rival + matched) -
                             byte_at(needle, needle->bytes, best + matched));
    if (order == 0 && ++matched < *period) continue;
    if (order == 0) {
      rival += *period;
    } else if (order < 0) {
      rival += matched + 1;
      *period = rival - best;
    } else {
      best = rival++;
      *period = 1;
    }
    matched = 0;
  }
  return best;
}

/* The first index in [from, to) at which the window differs from the needle, or `to`. */
static size_t mismatch(const struct needle *needle, const unsigned char *window, size_t from,
                       size_t to) {
  while (from < to && byte_at(needle, needle->bytes, from) == byte_at(needle, window, from)) from++;
  return from;
}

static void *two_way(const unsigned char *text, size_t size, const struct needle *needle) {
  size_t length = needle->length, period, other_period;
  size_t split = greatest_suffix(needle, 1, &period);
  size_t other_split = greatest_suffix(needle, -1, &other_period);
  if (other_split >= split) {
    split = other_split;
    period = other_period;
  }
  bool is_periodic = mismatch(needle, needle->bytes + period, 0, split) == split;
  if (!is_periodic) period = MAX(split, length - split) + 1;
  /* `known` is the length of the prefix that an earlier window has shown to match. */
  for (size_t start = 0, known = 0; start + length <= size;) {
    size_t reached = mismatch(needle, text + start, MAX(split, known), length);
    if (reached < length) {
      start += reached - split + 1;
      known = 0;
      continue;
    }
    if (mismatch(needle, text + start, known, split) >= split) return (void *)(text + start);
    start += period;
    known = is_periodic ? length - period : 0;
  }
  return NULL;
}

/* Tries the places where the first and last bytes match, 16 at a time, for as long as that takes no
 * more than linear work. */
void *memmem(const void *block, size_t size, const void *wanted, size_t length) {
  const unsigned char *text = block, *bytes = wanted;
  if (length == 0) return (void *)text;
  if (length == 1) return memchr(text, bytes[0], size);
  if (length > size) return NULL;
  size_t start = 0, work = 0, places = size - length + 1;
  for (; start + 16 <= places && work <= 8 * start + 1024; start += 16) {
    unsigned candidates = cpu_match_bytes(text + start, bytes[0]) &
                          cpu_match_bytes(text + start + length - 1, bytes[length - 1]);
    for (; candidates; candidates &= candidates - 1, work += length) {
      const unsigned char *place = text + start + __builtin_ctz(candidates);
      if (memcmp(place, bytes, length) == 0) return (void *)place;
    }
  }
  if (start + 16 <= places)
    return two_way(text + start, size - start, &(struct needle){bytes, length, false});
  for (; start < places; start++) {
    if (text[start] == bytes[0] && memcmp(text + start, bytes, length) == 0)
      return (void *)(text + start);
  }
  return NULL;
}

/* Measures the text in growing windows, so that an early match costs little however long it is. */
static char *search_string(const char *text, const char *wanted, bool ignores_case) {
  struct needle needle = {(const unsigned char *)wanted, strlen(wanted), ignores_case};
  for (size_t window = 2 * needle.length + 256;; window *= 2) {
    size_t size = strnlen(text, window);
    char *found = ignores_case ? two_way((const unsigned char *)text, size, &needle)
                               : memmem(text, size, wanted, needle.length);
    if (found || size < window) return found;
    text += size - needle.length + 1;
  }
}

char *strstr(const char *text, const char *wanted) {
  if (!wanted[0]) return (char *)text;
  text = strchr(text, wanted[0]);
  return text && wanted[1] ? search_string(text, wanted, false) : (char *)text;
}

char *strcasestr(const char *text, const char *wanted) {
  return wanted[0] ? search_string(text, wanted, true) : (char *)text;
}
