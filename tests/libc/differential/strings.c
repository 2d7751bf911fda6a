/* Strings end or begin at an inaccessible page, so that reading too far is a crash. */
#include "../check.h"
#include <ctype.h>
#include <libgen.h>
#include <sys/mman.h>

enum { AREA = 65536 };

static char *guarded_area(void) {
  char *area = (char *)mmap(NULL, 3 * AREA, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) + AREA;
#ifndef __wasi__
  CHECK(mprotect(area, AREA, PROT_READ | PROT_WRITE) == 0);
#endif
  return area;
}

static int random_size(void) {
  static const int limits[] = {4, 20, 70, 300, 700, 20000};
  return below(below(4) ? limits[below(5)] : PICK(limits));
}

static char *place(char *area, int size) {
  return below(2) ? area + AREA - size : area + below(2) * below(5000);
}

static int sign(int value) {
  return (value > 0) - (value < 0);
}

static long offset(const void *found, const char *text) {
  return found ? (const char *)found - text : -1;
}

static unsigned digest(const char *bytes, size_t size) {
  unsigned hash = 0;
  while (size > 0) hash = hash * 31 + (unsigned char)bytes[--size];
  return hash;
}

static void search_and_compare(char *first_area, char *second_area) {
  int length = random_size(), rarity = 2 + below(length + 1);
  char *text = place(first_area, length + 1), *other = place(second_area, length + 1);
  for (int index = 0; index < length; index++)
    text[index] = below(rarity) ? 'a' : "bB\xe9"[below(3)];
  text[length] = 0;
  memcpy(other, text, length + 1);
  if (length > 0 && below(4)) {
    int index = below(length);
    other[index] = "\0Ab\xff"[below(4)];
  }
  int limit = below(length + 2), byte = "bB\xe9z"[below(5)];
  printf("%zu %zu %ld %ld %ld %ld %ld ", strlen(other), strnlen(text, limit),
         offset(strchr(text, byte), text), offset(strrchr(text, byte), text),
         offset(strchrnul(text, byte), text), offset(memchr(text, byte, limit), text),
         offset(memrchr(text, byte, limit), text));
  printf("%d %d %d %d %zu %zu ", sign(strcmp(text, other)), sign(strncmp(text, other, limit)),
         sign(memcmp(text, other, limit)), sign(strcasecmp(text, other)),
         strspn(text, "xyzab" + limit % 6), strcspn(text, "xyzB\xe9" + limit % 6));
  char *needle = other + below(length + 1);
  needle[below(strlen(needle) + 1)] = 0;
  printf("%ld %ld %ld\n", offset(strstr(text, needle), text),
         offset(strcasestr(text, needle), text),
         offset(memmem(text, limit, needle, strlen(needle)), text));
}

static void move_and_fill(char *area) {
  int size = random_size(), span = size + 1 + below(below(2) ? 80 : 2 * size + 1);
  char *block = place(area, span);
  for (int index = 0; index < span; index++) block[index] = index * 7 + (index >> 8);
  char *target = block + below(span - size + 1), *source = block + below(span - size + 1);
  CHECK(memmove(target, source, size) == target);
  printf("%u ", digest(block, span));
  CHECK(memset(source, 0x1a5, size) == source);
  printf("%u\n", digest(block, span));
}

static void split_and_order(void) {
  char left[32], right[32], copy[32], padded[12] = "###########", *rest;
  random_text(left, 6, "0|0|1|9|a|.");
  random_text(right, 6, "0|0|1|9|a|.");
  printf("%s %s %d ", left, right, sign(strverscmp(left, right)));
  random_text(left, 6, "/|a|bc|.");
  printf("%s %s ", left, strncmp(left, "//", 2) == 0 ? "" : dirname(strcpy(copy, left)));
  printf("%s ", basename(strcpy(copy, left)));
  for (char *token = strtok_r(strcpy(copy, left), "/.", &rest); token;
       token = strtok_r(NULL, "/.", &rest))
    printf("[%s]", token);
  printf(" %ld ", offset(stpncpy(padded, left, 8), padded));
  print_bytes(padded, sizeof padded);
  puts(strncat(strcpy(copy, "x"), left, 3));
}

/* Lets the test reach the routines for older processors too. glibc has no such variable. */
extern __attribute__((weak)) char __cpu_has_avx2;

/* Above EFAULT, WASI lacks some of Linux's errors. */
static const char *describe_error(int number) {
#ifdef LIKE_WASI
  if (number > EFAULT && number != EILSEQ && number != ENOTSUP && number <= EHWPOISON) return "";
#endif
  return strerror(number);
}

int main(int count, char **arguments) {
  char *first_area = guarded_area(), *second_area = guarded_area();
  for (int rounds = start_rounds(arguments); rounds > 0; rounds--) {
    if (rounds == 1000 && &__cpu_has_avx2) __cpu_has_avx2 = 0;
    search_and_compare(first_area, second_area);
    move_and_fill(first_area);
    split_and_order();
  }
  for (int byte = -1; byte < 256; byte++)
    printf("%d%d%d%d%d%d%d%d %d %d %s\n", !isalnum(byte), !isblank(byte), !iscntrl(byte),
           !isgraph(byte), !isprint(byte), !ispunct(byte), !isspace(byte), !isxdigit(byte),
           tolower(byte), toupper(byte), describe_error(byte));
}
