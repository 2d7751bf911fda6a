/* Command-line options, with GNU's behaviour: operands may come between options and are moved
 * behind them, unless the specification starts with '+' or '-' or POSIXLY_CORRECT is set. */
#include "internal/libc.h"
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char *optarg;
int optind = 1, opterr = 1, optopt = '?';

/* What is left of a cluster such as -abc. */
static const char *cluster;
/* The operands passed over so far. */
static int operands_start = 1, operands_end = 1;

struct parser {
  int count;
  char **arguments;
  const char *letters;
  const struct option *options;
  int *found_index;
  bool is_quiet;
};

#define COMPLAIN(parser, format, ...)                                        \
  (opterr && !(parser)->is_quiet                                             \
       ? fprintf(stderr, "%s: " format, (parser)->arguments[0], __VA_ARGS__) \
       : 0)

static void reverse(char **arguments, int start, int end) {
  for (end--; start < end; start++, end--) {
    char *kept = arguments[start];
    arguments[start] = arguments[end];
    arguments[end] = kept;
  }
}

/* Moves the operands passed over to just before optind. */
static void gather_operands(char **arguments) {
  reverse(arguments, operands_start, operands_end);
  if (operands_start < operands_end) {
    reverse(arguments, operands_end, optind);
    reverse(arguments, operands_start, optind);
  }
  operands_start += optind - operands_end;
  operands_end = optind;
}

static bool is_operand(const char *argument) {
  return argument[0] != '-' || !argument[1];
}

static int missing_argument(const struct parser *parser, int option) {
  optopt = option;
  return parser->is_quiet ? ':' : '?';
}

static int parse_letter(const struct parser *parser) {
  char letter = *cluster++;
  const char *entry = letter == ':' ? NULL : strchr(parser->letters, letter);
  if (!*cluster) optind++;
  if (!entry) {
    COMPLAIN(parser, "invalid option -- '%c'\n", letter);
    optopt = letter;
    return '?';
  }
  if (entry[1] != ':') return letter;
  if (*cluster) {
    optarg = (char *)cluster;
    optind++;
  } else if (entry[2] != ':') {
    if (optind >= parser->count) {
      COMPLAIN(parser, "option requires an argument -- '%c'\n", letter);
      return missing_argument(parser, letter);
    }
    optarg = parser->arguments[optind++];
  }
  cluster = NULL;
  return letter;
}

/* An exact match, or the first option that the name abbreviates. */
static const struct option *find_long(const struct parser *parser, const char *name, size_t length,
                                      bool *is_ambiguous) {
  const struct option *found = NULL;
  for (const struct option *option = parser->options; option->name; option++) {
    if (strncmp(option->name, name, length) != 0) continue;
    if (!option->name[length]) {
      *is_ambiguous = false;
      return option;
    }
    if (!found) found = option;
    *is_ambiguous |= option->has_arg != found->has_arg || option->flag != found->flag ||
                     option->val != found->val;
  }
  return found;
}

static void complain_of_ambiguity(const struct parser *parser, const char *dashes, const char *name,
                                  size_t length) {
  if (!COMPLAIN(parser, "option '%s%s' is ambiguous; possibilities:", dashes, name)) return;
  for (const struct option *option = parser->options; option->name; option++) {
    if (strncmp(option->name, name, length) == 0) fprintf(stderr, " '%s%s'", dashes, option->name);
  }
  fputc('\n', stderr);
}

static int parse_long(const struct parser *parser, const char *dashes) {
  char *name = parser->arguments[optind] + strlen(dashes), *equals = strchrnul(name, '=');
  bool is_ambiguous = false;
  const struct option *option = find_long(parser, name, equals - name, &is_ambiguous);
  if (!option && !dashes[1] && strchr(parser->letters, *name)) {
    cluster = name;
    return parse_letter(parser);
  }
  optind++;
  if (!option || is_ambiguous) {
    if (option)
      complain_of_ambiguity(parser, dashes, name, equals - name);
    else
      COMPLAIN(parser, "unrecognized option '%s%s'\n", dashes, name);
    optopt = 0;
    return '?';
  }
  if (*equals && option->has_arg == no_argument) {
    COMPLAIN(parser, "option '%s%s' doesn't allow an argument\n", dashes, option->name);
    optopt = option->val;
    return '?';
  }
  if (*equals) {
    optarg = equals + 1;
  } else if (option->has_arg == required_argument) {
    if (optind >= parser->count) {
      COMPLAIN(parser, "option '%s%s' requires an argument\n", dashes, option->name);
      return missing_argument(parser, option->val);
    }
    optarg = parser->arguments[optind++];
  }
  if (parser->found_index) *parser->found_index = option - parser->options;
  if (!option->flag) return option->val;
  *option->flag = option->val;
  return 0;
}

static int parse(int count, char *const arguments[], const char *specification,
                 const struct option *options, int *found_index, bool allows_one_dash) {
  char mode = *specification == '+' || *specification == '-' ? *specification++
              : getenv("POSIXLY_CORRECT")                    ? '+'
                                                             : 0;
  struct parser parser = {count,   (char **)arguments, specification,
                          options, found_index,        *specification == ':'};
  optarg = NULL;
  if (optind == 0) {
    optind = 1;
    cluster = NULL;
  }
  if (cluster && *cluster) return parse_letter(&parser);
  cluster = NULL;
  if (optind > count) return -1;

  operands_start = MIN(operands_start, optind);
  operands_end = MIN(operands_end, optind);
  gather_operands(parser.arguments);
  while (!mode && optind < count && is_operand(arguments[optind])) operands_end = ++optind;
  bool ends_options = optind < count && strcmp(arguments[optind], "--") == 0;
  if (ends_options) {
    optind++;
    gather_operands(parser.arguments);
  }
  if (ends_options || optind == count) {
    optind = operands_end = operands_start;
    return -1;
  }

  const char *argument = arguments[optind];
  if (is_operand(argument)) {
    if (mode == '+') return -1;
    optarg = arguments[optind++];
    return 1;
  }
  if (options && argument[1] == '-') return parse_long(&parser, "--");
  if (allows_one_dash && (argument[2] || !strchr(specification, argument[1])))
    return parse_long(&parser, "-");
  cluster = argument + 1;
  return parse_letter(&parser);
}

int getopt(int count, char *const arguments[], const char *specification) {
  return parse(count, arguments, specification, NULL, NULL, false);
}

int getopt_long(int count, char *const arguments[], const char *specification,
                const struct option *options, int *found_index) {
  return parse(count, arguments, specification, options, found_index, false);
}

int getopt_long_only(int count, char *const arguments[], const char *specification,
                     const struct option *options, int *found_index) {
  return parse(count, arguments, specification, options, found_index, true);
}

int getsubopt(char **rest, char *const *names, char **value) {
  char *option = *value = *rest;
  *rest = strchrnul(option, ',');
  if (**rest) *(*rest)++ = 0;
  size_t length = strcspn(option, "=");
  for (int index = 0; names[index]; index++) {
    if (strncmp(option, names[index], length) != 0 || names[index][length]) continue;
    *value = option[length] ? option + length + 1 : NULL;
    return index;
  }
  return -1;
}
