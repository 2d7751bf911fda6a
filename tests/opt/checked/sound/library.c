/* What the C library writes is initialised, whatever its bytes are. */
#define _GNU_SOURCE
#include <assert.h>
#include <ctype.h>
#include <errno.h>
#include <iconv.h>
#include <math.h>
#include <regex.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <wchar.h>

struct entry { char tag; long key; };

static int by_key(const void *one, const void *other) {
  return ((const struct entry *)one)->key - ((const struct entry *)other)->key;
}

static int scan(const char *text, const char *format, ...) {
  va_list values;
  va_start(values, format);
  int count = vsscanf(text, format, values);
  va_end(values);
  return count;
}

static char *still_reachable;

int main(void) {
  char poison[100], room[100], *line = malloc(200);
  memset(poison, 0xf7, sizeof poison);
  FILE *stream = fmemopen(poison, sizeof poison, "r");
  assert(fread(room, 1, 40, stream) == 40 && room[39] == poison[0]);
  size_t size = 200;
  assert(getline(&line, &size, stream) == 60 && line[30] == poison[0]);
  fclose(stream);
  free(line);

  char letter, other, word[8], set[8], *end;
  double real;
  long long number;
  assert(sscanf("\xf7 2.5 7 ab c]", "%c %lf %lld %s %[]c]", &letter, &real, &number, word, set) == 5);
  assert(letter == poison[0] && real == 2.5 && number == 7 && word[1] == 'b' && set[1] == ']');
  assert(scan("\xf7", "%c", &other) == 1 && other == letter);
  assert(strtol("12x", &end, 10) == 12 && *end == 'x');
  assert(snprintf(word, sizeof word, "%*d%.2s%Lg%zu%s", 3, 1, poison, 1.0L, size, "abc") == 12);
  assert(word[3] == poison[0] && snprintf(NULL, 0, "%d", 1) == 1);
  assert(memchr(poison, 0xf7, 1000) == poison && strnlen(poison, 100) == 100);

  int exponent;
  assert(frexp(8, &exponent) == 0.5 && exponent == 4 && isdigit('1'));
  errno = 0;
  struct tm parts;
  time_t zero = 0;
  assert(gmtime_r(&zero, &parts)->tm_year == 70 && strftime(room, sizeof room, "%Y", &parts) == 4);
  struct stat status;
  assert(fstat(1, &status) != 0 || status.st_mode != 0xffffffff);
  div_t quotient = div(7, 2);
  assert(quotient.rem == 1);

  struct entry entries[50];
  for (int i = 0; i < 50; i++) entries[i].key = i * 37 % 50;
  qsort(entries, 50, sizeof *entries, by_key);
  assert(entries[49].key == 49);

  regex_t pattern;
  regmatch_t groups[2];
  assert(regcomp(&pattern, "b(c+)", REG_EXTENDED) == 0);
  assert(regexec(&pattern, "abcc", 2, groups, 0) == 0 && groups[1].rm_eo == 4);
  regfree(&pattern);

  wchar_t wide[8];
  assert(mbstowcs(wide, "abc", 8) == 3 && wcslen(wide) == 3);
  char converted[8], *from = "\xc3\xb7", *to = converted;
  size_t left = 2, space = sizeof converted;
  iconv_t converter = iconv_open("ISO-8859-1", "UTF-8");
  assert(iconv(converter, &from, &left, &to, &space) == 0 && converted[0] == poison[0]);
  iconv_close(converter);

  setenv("NAME", "value", 1);
  still_reachable = strdup(getenv("NAME")) + 2;
}
