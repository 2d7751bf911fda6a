/* What wildcards and regular expressions share: characters, and bracket expressions. */
#pragma once

#include "internal/text.h"
#include <limits.h>
#include <wctype.h>

/* A byte that is not part of a character counts as one with this added, which no class contains. */
enum { STRAY_BYTE = 0xdc00 };

/* Reads one character of at most `size` bytes, and moves past it. */
static inline int next_character(const char **text, size_t size) {
  unsigned char byte = **text;
  wchar_t character = byte;
  size_t used = byte < 0x80 ? 1 : mbrtowc(&character, *text, size, &(mbstate_t){0});
  *text += used >= ENCODING_INCOMPLETE ? 1 : used;
  return used >= ENCODING_INCOMPLETE ? STRAY_BYTE + byte : character;
}

enum bracket_option { BRACKET_IGNORES_CASE = 1, BRACKET_IS_WILDCARD = 2, BRACKET_HAS_ESCAPES = 4 };

/* Tests a character against the expression that starts just after a '[', and moves past its ']'.
 * Returns 1 or 0, or a negated REG_ error. */
HIDDEN int __match_bracket(const char **pattern, int character, int options);
