/* Classes and case of single bytes. */
#include <ctype.h>

const unsigned short __character_classes[256] = {
    [0 ... 8] = __CNTRL,
    ['\t'] = __CNTRL | __SPACE | __BLANK,
    ['\n' ... '\r'] = __CNTRL | __SPACE,
    [14 ... 31] = __CNTRL,
    [' '] = __PRINT | __SPACE | __BLANK,
    ['!' ... '/'] = __PRINT | __PUNCT,
    ['0' ... '9'] = __PRINT | __DIGIT | __XDIGIT,
    [':' ... '@'] = __PRINT | __PUNCT,
    ['A' ... 'F'] = __PRINT | __UPPER | __XDIGIT,
    ['G' ... 'Z'] = __PRINT | __UPPER,
    ['[' ... '`'] = __PRINT | __PUNCT,
    ['a' ... 'f'] = __PRINT | __LOWER | __XDIGIT,
    ['g' ... 'z'] = __PRINT | __LOWER,
    ['{' ... '~'] = __PRINT | __PUNCT,
    [127] = __CNTRL,
};

/* The parentheses keep the macro of the same name from expanding. */
#define DEFINE_FUNCTION(name) \
  int(name)(int character) {  \
    return name(character);   \
  }

DEFINE_FUNCTION(isalnum)
DEFINE_FUNCTION(isalpha)
DEFINE_FUNCTION(isblank)
DEFINE_FUNCTION(iscntrl)
DEFINE_FUNCTION(isdigit)
DEFINE_FUNCTION(isgraph)
DEFINE_FUNCTION(islower)
DEFINE_FUNCTION(isprint)
DEFINE_FUNCTION(ispunct)
DEFINE_FUNCTION(isspace)
DEFINE_FUNCTION(isupper)
DEFINE_FUNCTION(isxdigit)
DEFINE_FUNCTION(tolower)
DEFINE_FUNCTION(toupper)

int isascii(int character) {
  return (unsigned)character < 128;
}

int toascii(int character) {
  return character & 127;
}
