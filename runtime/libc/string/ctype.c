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
#define DEFINE_CLASS(name)   \
  int(name)(int character) { \
    return name(character);  \
  }

DEFINE_CLASS(isalnum)
DEFINE_CLASS(isalpha)
DEFINE_CLASS(isblank)
DEFINE_CLASS(iscntrl)
DEFINE_CLASS(isdigit)
DEFINE_CLASS(isgraph)
DEFINE_CLASS(islower)
DEFINE_CLASS(isprint)
DEFINE_CLASS(ispunct)
DEFINE_CLASS(isspace)
DEFINE_CLASS(isupper)
DEFINE_CLASS(isxdigit)

int isascii(int character) {
  return (unsigned)character < 128;
}

int toascii(int character) {
  return character & 127;
}

int tolower(int character) {
  return (unsigned)character - 'A' < 26 ? character + 32 : character;
}

int toupper(int character) {
  return (unsigned)character - 'a' < 26 ? character - 32 : character;
}
