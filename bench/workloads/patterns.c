// Usage: patterns FILE PATTERN... Counts the matches of each pattern, without PCRE2's JIT.

#include "driver.h"
#include "pcre2.h"

// configure would copy these tables to a file of their own.
#include "pcre2_chartables.c.dist"

int main(int argc, char **argv) {
  size_t size, place;
  PCRE2_SPTR text = (PCRE2_SPTR)read_file(argv[1], &size);
  for (int index = 2; index < argc; index++) {
    int error, count = 0;
    pcre2_code *code = pcre2_compile((PCRE2_SPTR)argv[index], PCRE2_ZERO_TERMINATED, 0, &error, &place, NULL);
    require(code != NULL, argv[index]);
    pcre2_match_data *match = pcre2_match_data_create_from_pattern(code, NULL);
    for (place = 0; pcre2_match(code, text, size, place, 0, match, NULL) > 0; count++)
      place = pcre2_get_ovector_pointer(match)[1];
    printf("%d\n", count);
  }
}
