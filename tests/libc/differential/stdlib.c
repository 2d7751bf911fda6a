#include "../check.h"
#include <getopt.h>
#include <locale.h>
#include <search.h>
#include <unistd.h>
#include <wchar.h>
#include <wctype.h>

static int compare_first_bytes(const void *left, const void *right) {
  return *(const unsigned char *)left - *(const unsigned char *)right;
}

/* Equal keys must keep their order. */
static void sort(void) {
  static const int sizes[] = {1, 3, 4, 8, 12, 40};
  static unsigned char elements[600 * 40];
  int size = PICK(sizes), count = below(below(8) ? 30 : 600), shape = below(4),
      keys = 1 + below(255);
  for (int index = 0; index < count * size; index++)
    elements[index] = index % size ? index
                      : shape == 0 ? index / size % keys
                      : shape == 1 ? count - index / size
                                   : below(keys);
  qsort(elements, count, size, compare_first_bytes);
  unsigned hash = 0;
  for (int index = 0; index < count * size; index++) hash = hash * 31 + elements[index];
  printf("%u %d\n", hash, bsearch("\x05", elements, count, size, compare_first_bytes) != NULL);
}

static int compare_numbers(const void *left, const void *right) {
  return (intptr_t)left - (intptr_t)right;
}

static void show_key(const void *node, VISIT visit, int depth) {
  if (visit == postorder || visit == leaf) printf("%d ", (int)*(const intptr_t *)node);
}

static void parse_options(void) {
  static char *const words[] = {"-a",         "-ab",     "-bX",    "-c",     "-cY",
                                "-z",         "x",       "y",      "-",      "--",
                                "--all",      "--al",    "--size", "--si=3", "--color",
                                "--color=no", "--all=1", "--none", "-size"};
  static const char *const specifications[] = {"ab:c::", "+ab:c::", "-ab:c::", ":ab:c::"};
  static const struct option options[] = {{"all", no_argument, NULL, 'A'},
                                          {"alter", no_argument, NULL, 'L'},
                                          {"size", required_argument, NULL, 'S'},
                                          {"color", optional_argument, NULL, 'C'},
                                          {0}};
  char *arguments[9] = {"tool"};
  int count = 1 + below(8), is_long_only = below(3) == 0;
  for (int index = 1; index < count; index++) printf("%s ", arguments[index] = PICK(words));
  const char *specification = PICK(specifications);
  optind = 0;
  for (int option; (option = (is_long_only ? getopt_long_only : getopt_long)(
                        count, arguments, specification, options, NULL)) != -1;)
    printf("(%d %s %d %d)", option, optarg ? optarg : "", optind, option == '?' ? optopt : 0);
  for (int index = 1; index < count; index++)
    printf(index == optind ? " | %s" : " %s", arguments[index]);
  putchar('\n');
}

static void decode(void) {
  char bytes[32], again[32];
  wchar_t wide[32];
  size_t count = mbstowcs(
      wide,
      random_text(bytes, 4,
                  "a|\xc3\xa9|\xe2\x82\xac|\xf0\x9f\x98\x80|\xc3|\x80|\xc0\x80|\xed\xa0\x80"),
      32);
  printf("%zd ", count);
  if (count != (size_t)-1) printf("%zd %d", wcstombs(again, wide, below(12)), wcswidth(wide, 32));
  wint_t character = (int[]){0, 0xa0, 0x410, 0x4e00}[below(4)];
  character += below(character == 0xa0 ? 0x8f : 0x40) | (character == 0xa0 ? 0x20 : 0);
  printf(" %x %d%d%d%d %x %x\n", character, !iswalpha(character), !iswupper(character),
         !iswspace(character), !iswpunct(character), towlower(character), towupper(character));
}

int main(int count, char **arguments) {
  stderr = stdout;
  setlocale(LC_ALL, "C.UTF-8");
  printf("%d\n", rand());
  void *tree = NULL;
  for (int rounds = start_rounds(arguments); rounds > 0; rounds--) {
    sort();
    parse_options();
    decode();
    unsigned seed = random_bits();
    srand(seed);
    srand48(seed);
    printf("%d %d %ld ", rand(), rand_r(&seed), mrand48());
    printf("%ld %a\n", random(), drand48());
    tsearch((void *)(intptr_t)below(500), &tree, compare_numbers);
    tdelete((void *)(intptr_t)below(500), &tree, compare_numbers);
  }
  twalk(tree, show_key);
}
