/* Classes, case and display width of wide characters. The C locale knows only ASCII. */
#include "internal/text.h"
#include "locale/unicode_tables.h"
#include <ctype.h>
#include <string.h>
#include <wctype.h>

/* How many of the sorted entries, `stride` words apart, start at or below the character. */
static size_t count_up_to(const int32_t *table, size_t count, size_t stride, wint_t character) {
  size_t low = 0;
  while (low < count) {
    size_t middle = (low + count) / 2;
    if ((wint_t)table[middle * stride] <= character)
      low = middle + 1;
    else
      count = middle;
  }
  return low;
}

#define IS_IN(table, character) \
  (__locale_is_utf8() && count_up_to(table, LENGTH_OF(table), 1, character) % 2)

static wint_t map_case(const int32_t (*runs)[4], size_t count, wint_t character) {
  size_t found = __locale_is_utf8() ? count_up_to(runs[0], count, 4, character) : 0;
  if (found == 0) return character;
  const int32_t *run = runs[found - 1];
  return character <= (wint_t)run[1] && (character - run[0]) % run[2] == 0 ? character + run[3]
                                                                           : character;
}

wint_t towlower(wint_t character) {
  return character < 128 ? (wint_t)tolower(character)
                         : map_case(to_lowercase, LENGTH_OF(to_lowercase), character);
}

wint_t towupper(wint_t character) {
  return character < 128 ? (wint_t)toupper(character)
                         : map_case(to_uppercase, LENGTH_OF(to_uppercase), character);
}

int iswalpha(wint_t character) {
  return character < 128 ? isalpha(character) : IS_IN(alphabetic, character);
}

int iswupper(wint_t character) {
  return character < 128 ? isupper(character) : IS_IN(uppercase, character);
}

int iswlower(wint_t character) {
  return character < 128 ? islower(character) : IS_IN(lowercase, character);
}

int iswspace(wint_t character) {
  return character < 128 ? isspace(character) : IS_IN(spaces, character);
}

int iswprint(wint_t character) {
  return character < 128 ? isprint(character) : IS_IN(printable, character);
}

int iswdigit(wint_t character) {
  return character < 128 && isdigit(character);
}

int iswxdigit(wint_t character) {
  return character < 128 && isxdigit(character);
}

int iswalnum(wint_t character) {
  return iswdigit(character) || iswalpha(character);
}

int iswgraph(wint_t character) {
  return iswprint(character) && !iswspace(character);
}

int iswpunct(wint_t character) {
  return iswgraph(character) && !iswalnum(character);
}

int iswcntrl(wint_t character) {
  if (character < 128) return iscntrl(character);
  return __locale_is_utf8() && (character < 0xa0 || character == 0x2028 || character == 0x2029);
}

int iswblank(wint_t character) {
  return character == '\t' || (iswspace(character) && !iswcntrl(character));
}

static const struct {
  char name[7];
  int (*test)(wint_t);
} classes[] = {{"alnum", iswalnum}, {"alpha", iswalpha}, {"blank", iswblank},
               {"cntrl", iswcntrl}, {"digit", iswdigit}, {"graph", iswgraph},
               {"lower", iswlower}, {"print", iswprint}, {"punct", iswpunct},
               {"space", iswspace}, {"upper", iswupper}, {"xdigit", iswxdigit}};

wctype_t wctype(const char *name) {
  for (size_t index = 0; index < LENGTH_OF(classes); index++) {
    if (strcmp(name, classes[index].name) == 0) return index + 1;
  }
  return 0;
}

int iswctype(wint_t character, wctype_t class) {
  return class && classes[class - 1].test(character);
}

enum { NO_MAPPING, TO_LOWER, TO_UPPER };

wctrans_t wctrans(const char *name) {
  return strcmp(name, "tolower") == 0   ? TO_LOWER
         : strcmp(name, "toupper") == 0 ? TO_UPPER
                                        : NO_MAPPING;
}

wint_t towctrans(wint_t character, wctrans_t mapping) {
  return mapping == TO_LOWER   ? towlower(character)
         : mapping == TO_UPPER ? towupper(character)
                               : character;
}

int wcwidth(wchar_t character) {
  if (!iswprint(character)) return character == 0 ? 0 : -1;
  if (character < 128) return 1;
  return IS_IN(zero_width, character) ? 0 : IS_IN(double_width, character) ? 2 : 1;
}

int wcswidth(const wchar_t *text, size_t limit) {
  int total = 0;
  for (; limit > 0 && *text; limit--, text++) {
    int width = wcwidth(*text);
    if (width < 0) return -1;
    total += width;
  }
  return total;
}
