/* Compiles POSIX basic and extended regular expressions, with GNU's escapes, in one pass. */
#include "pattern/regex_program.h"
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { LENGTH_LIMIT = 1 << 21, NESTING_LIMIT = 1000, UNBOUNDED = -1 };

struct compiler {
  struct __regex_program *program;
  const char *cursor;
  int capacity, group_count, depth, error;
  /* One bit for each of the first nine groups that has been closed. */
  unsigned finished_groups;
  bool is_extended;
};

static bool fail(struct compiler *compiler, int error) {
  if (!compiler->error) compiler->error = error;
  return false;
}

static bool reserve(struct compiler *compiler, int count) {
  struct __regex_program *program = compiler->program;
  if (program->length + count > LENGTH_LIMIT) return fail(compiler, REG_ESIZE);
  if (program->length + count > compiler->capacity) {
    struct instruction *code = realloc(program->code, 2 * (program->length + count) * sizeof *code);
    if (!code) return fail(compiler, REG_ESPACE);
    program->code = code;
    compiler->capacity = 2 * (program->length + count);
  }
  return !compiler->error;
}

static void insert(struct compiler *compiler, int place, enum operation operation, int operand,
                   int alternative) {
  struct __regex_program *program = compiler->program;
  if (!reserve(compiler, 1)) return;
  memmove(program->code + place + 1, program->code + place,
          (program->length++ - place) * sizeof *program->code);
  program->code[place] = (struct instruction){operation, operand, alternative};
}

static void emit(struct compiler *compiler, enum operation operation, int operand) {
  insert(compiler, compiler->program->length, operation, operand, 0);
}

/* The length of an operator at the cursor, or 0. Basic expressions put a backslash before all but
 * '*'. */
static int operator_length(const struct compiler *compiler, char operator) {
  if (compiler->is_extended || operator== '*') return compiler->cursor[0] == operator;
  return compiler->cursor[0] == '\\' && compiler->cursor[1] == operator? 2 : 0;
}

static bool accept(struct compiler *compiler, char operator) {
  int length = operator_length(compiler, operator);
  compiler->cursor += length;
  return length;
}

static bool is_at_branch_end(const struct compiler *compiler) {
  return !*compiler->cursor || operator_length(compiler, '|') ||
         (operator_length(compiler, ')') && (compiler->depth > 0 || !compiler->is_extended));
}

/* Returns the text after the closing bracket. */
static const char *emit_set(struct compiler *compiler, const char *text) {
  struct __regex_program *program = compiler->program;
  struct character_set *set = &program->sets[program->set_count];
  const char *end = set->text = text;
  for (int character = 0; character < 128; character++) {
    end = text;
    int result = __match_bracket(&end, character, bracket_options_for(program->flags));
    if (result < 0) {
      fail(compiler, -result);
      return text;
    }
    set->contains[character] = result;
  }
  if (*text == '^' && program->flags & REG_NEWLINE) set->contains['\n'] = false;
  emit(compiler, MATCH_SET, program->set_count++);
  return end;
}

static void parse_alternatives(struct compiler *compiler);

static void parse_group(struct compiler *compiler) {
  int group = ++compiler->group_count;
  if (++compiler->depth > NESTING_LIMIT) fail(compiler, REG_ESPACE);
  emit(compiler, SAVE, 2 * group);
  parse_alternatives(compiler);
  if (!accept(compiler, ')')) fail(compiler, REG_EPAREN);
  emit(compiler, SAVE, 2 * group + 1);
  compiler->depth--;
  if (group <= 9) compiler->finished_groups |= 1 << group;
}

/* Returns false if the escaped character simply stands for itself. */
static bool parse_escape(struct compiler *compiler) {
  char character = *compiler->cursor;
  if (!character) return !fail(compiler, REG_EESCAPE);
  if (character >= '1' && character <= '9') {
    if (!(compiler->finished_groups >> (character - '0') & 1)) fail(compiler, REG_ESUBREG);
    compiler->program->has_back_references = true;
    emit(compiler, BACK_REFERENCE, character - '0');
  } else if (strchr("`'<>bB", character)) {
    emit(compiler, ASSERT, character);
  } else if (strchr("wWsS", character)) {
    emit_set(compiler, (tolower(character) == 'w' ? "^[:alnum:]_]" : "^[:space:]]") +
                           (islower(character) ? 1 : 0));
  } else {
    return false;
  }
  compiler->cursor++;
  return true;
}

/* atom: group | '.' | bracket | anchor | escape | character */
static void parse_atom(struct compiler *compiler, bool starts_branch) {
  if (accept(compiler, '(')) {
    parse_group(compiler);
    return;
  }
  if (operator_length(compiler, '{') || (compiler->is_extended && strchr("*+?", *compiler->cursor)))
    fail(compiler, REG_BADRPT);
  int character = next_character(&compiler->cursor, MB_LEN_MAX);
  bool is_anchor = character == '^'
                       ? compiler->is_extended || starts_branch
                       : character == '$' && (compiler->is_extended || is_at_branch_end(compiler));
  if (is_anchor) {
    emit(compiler, ASSERT, character);
  } else if (character == '.') {
    emit(compiler, MATCH_ANY, 0);
  } else if (character == '[') {
    compiler->cursor = emit_set(compiler, compiler->cursor);
  } else if (character != '\\' || !parse_escape(compiler)) {
    if (character == '\\') character = next_character(&compiler->cursor, MB_LEN_MAX);
    emit(compiler, MATCH_CHARACTER,
         compiler->program->flags & REG_ICASE ? (int)towlower(character) : character);
  }
}

static int parse_count(struct compiler *compiler, int otherwise) {
  if (!isdigit(*compiler->cursor)) return otherwise;
  unsigned long count = strtoul(compiler->cursor, (char **)&compiler->cursor, 10);
  return count > RE_DUP_MAX ? fail(compiler, REG_ESIZE) : (int)count;
}

/* repetition: '*' | '+' | '?' | '{' [count] [',' [count]] '}' */
static bool parse_repetition(struct compiler *compiler, int *least, int *most) {
  *least = accept(compiler, '+');
  *most = !*least && accept(compiler, '?') ? 1 : UNBOUNDED;
  if (*least || *most == 1 || accept(compiler, '*')) return true;
  if (!accept(compiler, '{')) return false;
  const char *start = compiler->cursor;
  *least = *most = parse_count(compiler, 0);
  if (*compiler->cursor == ',') {
    compiler->cursor++;
    *most = parse_count(compiler, UNBOUNDED);
  }
  if (compiler->cursor == start || !accept(compiler, '}'))
    return fail(compiler, strchr(compiler->cursor, '}') ? REG_BADBR : REG_EBRACE);
  return *most == UNBOUNDED || *least <= *most || fail(compiler, REG_BADBR);
}

/* Repeats the code from `start` on: the required copies, then a loop or optional copies. */
static void repeat(struct compiler *compiler, int start, int least, int most) {
  struct __regex_program *program = compiler->program;
  int size = program->length - start, copies = most == UNBOUNDED ? MAX(least, 1) : most;
  if ((int64_t)copies * (size + 1) > LENGTH_LIMIT) fail(compiler, REG_ESIZE);
  if (compiler->error) return;
  if (copies == 0) {
    program->length = start;
    return;
  }
  int end = start + copies * size + (copies - least) + (most == UNBOUNDED);
  if (least == 0) insert(compiler, start, SPLIT, 1, end - start);
  for (int copy = 1; copy < copies; copy++) {
    if (copy >= least) insert(compiler, program->length, SPLIT, 1, end - program->length);
    if (!reserve(compiler, size)) return;
    memcpy(program->code + program->length, program->code + start + (least == 0),
           size * sizeof *program->code);
    program->length += size;
  }
  if (most == UNBOUNDED) insert(compiler, program->length, SPLIT, -size, 1);
}

/* branch: (atom repetition*)* */
static void parse_branch(struct compiler *compiler) {
  struct __regex_program *program = compiler->program;
  for (bool is_first = true; !compiler->error && !is_at_branch_end(compiler); is_first = false) {
    int start = program->length;
    parse_atom(compiler, is_first);
    if (compiler->error || program->code[start].operation == ASSERT) continue;
    for (int least, most; parse_repetition(compiler, &least, &most);)
      repeat(compiler, start, least, most);
  }
}

/* alternatives: branch ('|' branch)*
 * Until the end is known, the jumps to it are a list linked through their operands. */
static void parse_alternatives(struct compiler *compiler) {
  struct __regex_program *program = compiler->program;
  int last_jump = -1;
  for (int start = program->length;
       parse_branch(compiler), !compiler->error && accept(compiler, '|'); start = program->length) {
    insert(compiler, start, SPLIT, 1, program->length + 2 - start);
    emit(compiler, JUMP, last_jump);
    last_jump = program->length - 1;
  }
  for (int next; !compiler->error && last_jump >= 0; last_jump = next) {
    next = program->code[last_jump].operand;
    program->code[last_jump].operand = program->length - last_jump;
  }
}

/* Jumps backwards lead only to code that was reached already, so one pass in order finds all that
 * can run before the first character. */
static bool find_starting_bytes(struct __regex_program *program) {
  bool *is_reached = calloc(program->length + 1, sizeof *is_reached);
  if (!is_reached) return false;
  memset(program->can_start + 128, true, 128);
  is_reached[0] = true;
  for (int place = 0; place < program->length; place++) {
    const struct instruction *instruction = &program->code[place];
    if (!is_reached[place]) continue;
    switch (instruction->operation) {
    case SPLIT:
    case JUMP:
      is_reached[place + instruction->operand] = is_reached[place + instruction->alternative] =
          true;
      break;
    case SAVE:
    case ASSERT: is_reached[place + 1] = true; break;
    case BACK_REFERENCE:
    case ACCEPT: memset(program->can_start, true, 128); break;
    default:
      for (int byte = 0; byte < 128; byte++)
        program->can_start[byte] |= consumes(program, instruction, byte);
    }
  }
  free(is_reached);
  return true;
}

int regcomp(regex_t *regex, const char *pattern, int flags) {
  struct __regex_program *program = regex->__program =
      calloc(1, sizeof *program + strlen(pattern) + 1);
  if (!program) return REG_ESPACE;
  program->flags = flags;
  size_t set_limit = 1;
  for (const char *cursor = pattern; *cursor; cursor++)
    set_limit += *cursor == '[' || *cursor == '\\';
  struct compiler compiler = {.program = program,
                              .cursor = strcpy(program->pattern, pattern),
                              .is_extended = flags & REG_EXTENDED};
  if (!(program->sets = malloc(set_limit * sizeof *program->sets))) fail(&compiler, REG_ESPACE);
  emit(&compiler, SAVE, 0);
  parse_alternatives(&compiler);
  if (*compiler.cursor) fail(&compiler, REG_EPAREN);
  emit(&compiler, SAVE, 1);
  emit(&compiler, ACCEPT, 0);
  if (!compiler.error && !find_starting_bytes(program)) fail(&compiler, REG_ESPACE);
  regex->re_nsub = compiler.group_count;
  if (compiler.error) regfree(regex);
  return compiler.error;
}

void regfree(regex_t *regex) {
  if (!regex->__program) return;
  free(regex->__program->code);
  free(regex->__program->sets);
  free(regex->__program);
  regex->__program = NULL;
}

size_t regerror(int error, const regex_t *regex, char *message, size_t size) {
  static const char *const messages[] = {[REG_NOERROR] = "Success",
                                         [REG_NOMATCH] = "No match",
                                         [REG_BADPAT] = "Invalid regular expression",
                                         [REG_ECOLLATE] = "Invalid collation character",
                                         [REG_ECTYPE] = "Invalid character class name",
                                         [REG_EESCAPE] = "Trailing backslash",
                                         [REG_ESUBREG] = "Invalid back reference",
                                         [REG_EBRACK] = "Unmatched [, [^, [:, [., or [=",
                                         [REG_EPAREN] = "Unmatched ( or \\(",
                                         [REG_EBRACE] = "Unmatched \\{",
                                         [REG_BADBR] = "Invalid content of \\{\\}",
                                         [REG_ERANGE] = "Invalid range end",
                                         [REG_ESPACE] = "Memory exhausted",
                                         [REG_BADRPT] = "Invalid preceding regular expression",
                                         [REG_ESIZE] = "Regular expression too big"};
  return strlcpy(message,
                 (size_t)error < LENGTH_OF(messages) && messages[error] ? messages[error]
                                                                        : "Unknown error",
                 size) +
         1;
}
