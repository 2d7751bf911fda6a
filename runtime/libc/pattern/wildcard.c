/* Bracket expressions, and the shell's wildcards. */
#include "pattern/bracket.h"
#include <fnmatch.h>
#include <regex.h>
#include <string.h>

/* One end of a range: a character, [.c.] or [=c=]. */
static int read_endpoint(const char **pattern, int options) {
  const char *start = *pattern;
  if (start[0] == '[' && (start[1] == '.' || start[1] == '=')) {
    const char *close = start[2] ? strstr(start + 3, start[1] == '.' ? ".]" : "=]") : NULL;
    if (!close) return -REG_EBRACK;
    start += 2;
    *pattern = close + 2;
    int character = next_character(&start, MB_LEN_MAX);
    return start == close ? character : -REG_ECOLLATE;
  }
  if (options & BRACKET_HAS_ESCAPES && *start == '\\') ++*pattern;
  return **pattern ? next_character(pattern, MB_LEN_MAX) : -REG_EBRACK;
}

/* One class, character or range. */
static int match_item(const char **pattern, int character, int options) {
  bool ignores_case = options & BRACKET_IGNORES_CASE;
  int forms[] = {ignores_case ? (int)towlower(character) : character,
                 ignores_case ? (int)towupper(character) : character};
  const char *close =
      (*pattern)[0] == '[' && (*pattern)[1] == ':' ? strstr(*pattern + 2, ":]") : NULL;
  if (close) {
    wctype_t class = wctype(strndupa(*pattern + 2, MIN(close - *pattern - 2, 16)));
    *pattern = close + 2;
    if (!class) return -REG_ECTYPE;
    return options & BRACKET_IS_WILDCARD ? iswctype(character, class) != 0
                                         : iswctype(forms[0], class) || iswctype(forms[1], class);
  }
  int low = read_endpoint(pattern, options), high = low;
  if (low >= 0 && (*pattern)[0] == '-' && (*pattern)[1] != ']') {
    ++*pattern;
    high = read_endpoint(pattern, options);
  }
  if (high < 0) return high;
  if (high < low && !(options & BRACKET_IS_WILDCARD)) return -REG_ERANGE;
  return (low <= forms[0] && forms[0] <= high) || (low <= forms[1] && forms[1] <= high);
}

int __match_bracket(const char **pattern, int character, int options) {
  bool is_negated = **pattern == '^' || (**pattern == '!' && options & BRACKET_IS_WILDCARD),
       is_listed = false;
  *pattern += is_negated;
  do {
    int result = match_item(pattern, character, options);
    if (result < 0) return result;
    is_listed |= result;
  } while (**pattern != ']');
  ++*pattern;
  return is_listed != is_negated;
}

/* Matches the next element of the pattern, which is not a star, against the next character. */
static bool match_element(const char **pattern, const char **name, bool must_be_literal,
                          int flags) {
  if (!**pattern || !**name) return false;
  int character = next_character(name, MB_LEN_MAX), wanted = next_character(pattern, MB_LEN_MAX);
  if (wanted == '?') return !must_be_literal;
  if (wanted == '[') {
    const char *end = *pattern;
    int result =
        __match_bracket(&end, character,
                        BRACKET_IS_WILDCARD | (flags & FNM_CASEFOLD ? BRACKET_IGNORES_CASE : 0) |
                            (flags & FNM_NOESCAPE ? 0 : BRACKET_HAS_ESCAPES));
    if (result != -REG_EBRACK) {
      *pattern = end;
      return result > 0 && !must_be_literal;
    }
  }
  if (wanted == '\\' && !(flags & FNM_NOESCAPE)) {
    if (!**pattern) return false;
    wanted = next_character(pattern, MB_LEN_MAX);
  }
  return wanted == character || (flags & FNM_CASEFOLD && towlower(wanted) == towlower(character));
}

/* On a mismatch only the latest star takes one more character, which keeps the time polynomial. */
int fnmatch(const char *pattern, const char *name, int flags) {
  const char *start = name, *after_star = NULL, *star_end = NULL;
  bool is_path = flags & FNM_PATHNAME;
  for (;;) {
    bool is_hidden =
        *name == '.' && flags & FNM_PERIOD && (name == start || (is_path && name[-1] == '/'));
    if (*pattern == '*') {
      if (is_hidden) return FNM_NOMATCH;
      after_star = ++pattern;
      star_end = name;
      continue;
    }
    if (!*pattern && (!*name || (*name == '/' && flags & FNM_LEADING_DIR))) return 0;
    if (match_element(&pattern, &name, is_hidden || (is_path && *name == '/'), flags)) continue;
    if (!after_star || !*star_end || (is_path && *star_end == '/')) return FNM_NOMATCH;
    next_character(&star_end, MB_LEN_MAX);
    pattern = after_star;
    name = star_end;
  }
}
