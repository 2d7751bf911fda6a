#include "../check.h"
#include <arpa/inet.h>
#include <fnmatch.h>
#include <regex.h>

static void show_match(const char *pattern, int flags, const char *text, size_t group_count) {
  regex_t regex;
  regmatch_t groups[4];
  int status = regcomp(&regex, pattern, flags);
  printf("/%s/%d on '%s': %s", pattern, flags, text, status ? "refused" : "");
  if (status == 0 && regexec(&regex, text, group_count, groups, 0) == 0) {
    for (size_t index = 0; index < group_count; index++)
      printf(" %d-%d", groups[index].rm_so, groups[index].rm_eo);
  }
  if (status == 0) regfree(&regex);
  putchar('\n');
}

int main(int count, char **arguments) {
  char pattern[200], text[200];
  for (int rounds = start_rounds(arguments); rounds > 0; rounds--) {
    random_text(pattern, 6, "a|b|.|*|?|/|[ab]|[!a]|[a-c]|[[:upper:]]|\\a|\\*|[]]");
    random_text(text, 5, "a|b|A|.|/|*|]");
    int flags = below(32);

    printf("%s %s %d %d\n", pattern, text, flags, fnmatch(pattern, text, flags));

    random_text(text, 8, "a|a|b|c|A| ");
    random_text(pattern, 7, "a|b|c|.|*|+|?|(|)|(a)|(b!c)|(a!ab)|!|[ab]|[^a]|{2}|{1,2}|\\w");
    for (char *bar; (bar = strchr(pattern, '!'));) *bar = '|';
    show_match(pattern, REG_EXTENDED | (below(4) ? 0 : REG_ICASE), text, 1);
    show_match(
        random_text(pattern, 5, "a|b*|.|^|$|\\(a*\\)|\\(.\\)\\1|c\\{1,2\\}|a\\+|\\<|\\>|\\b|+|("),
        0, text, 1);

    unsigned char address[16];
    random_text(pattern, 9, "0:|0:|1:|ffff:|:|::|a|12345|1.2.3.4|0");
    printf("%s %s ", pattern,
           inet_pton(AF_INET6, pattern, address) ? inet_ntop(AF_INET6, address, text, sizeof text)
                                                 : "-");
    random_text(pattern, 7, "1.|0.|255.|1|0|0x1|256|.");
    printf("%s %d %x\n", pattern, inet_pton(AF_INET, pattern, address), inet_addr(pattern));
  }
  show_match("([a-z]+)@([a-z.]+)\\.(com|org)", REG_EXTENDED, "to: ada@mail.example.org.", 4);
  show_match("^(a*)(ab)?(b*)$", REG_EXTENDED, "aabb", 4);
  show_match("(x)|(y)", REG_EXTENDED, "y", 3);
  show_match("([0-9]{1,3}\\.){3}([0-9]+)", REG_EXTENDED, "at 10.0.22.7", 3);
  show_match("^b.*$", REG_NEWLINE, "a\nbc\nd", 1);
}
