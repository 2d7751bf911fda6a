/* Finds the leftmost, longest match of a compiled regular expression.
 *
 * All paths through the program advance together, one character at a time, and of those that meet
 * at an instruction only the preferred one survives (Pike's method), so the time is linear in the
 * text. With back-references the past matters, and the paths are tried one after another. */
#include "pattern/regex_program.h"
#include <stdlib.h>
#include <string.h>

/* Work put off for later: a path to try, or with a negative `place`, slot ~place to restore. */
struct task {
  int place;
  regoff_t position;
};

/* Paths waiting for a character, in order of preference. Each is a place followed by its slots. */
struct paths {
  regoff_t *items;
  size_t count;
};

struct matcher {
  const struct __regex_program *program;
  const char *text;
  regoff_t end;
  int flags, slot_count;
  /* The slots of the path being followed. After them comes, for each instruction, the position at
   * which it last ran. */
  regoff_t *slots, *best;
  struct task *tasks;
  size_t task_count, task_capacity;
  struct paths *waiting;
  bool is_out_of_memory;
};

static NOINLINE bool grow_tasks(struct matcher *matcher) {
  struct task *tasks = realloc(matcher->tasks, (2 * matcher->task_capacity + 32) * sizeof *tasks);
  if (!tasks) return !(matcher->is_out_of_memory = true);
  matcher->tasks = tasks;
  matcher->task_capacity = 2 * matcher->task_capacity + 32;
  return true;
}

static inline void postpone(struct matcher *matcher, int place, regoff_t position) {
  if (matcher->task_count < matcher->task_capacity || grow_tasks(matcher))
    matcher->tasks[matcher->task_count++] = (struct task){place, position};
}

static inline void set_slot(struct matcher *matcher, int slot, regoff_t position) {
  postpone(matcher, ~slot, matcher->slots[slot]);
  matcher->slots[slot] = position;
}

static inline int read_character(const struct matcher *matcher, regoff_t *position) {
  const char *cursor = matcher->text + *position;
  int character = next_character(&cursor, matcher->end - *position);
  *position = cursor - matcher->text;
  return character;
}

/* Whether the byte at `position` belongs to a letter, digit or underscore. */
static bool is_in_word(const struct matcher *matcher, regoff_t position) {
  if (position < 0 || position >= matcher->end) return false;
  for (int steps = 0; steps < 3 && position > 0 && is_utf8_continuation(matcher->text[position]) &&
                      __locale_is_utf8();
       steps++)
    position--;
  int character = read_character(matcher, &position);
  return character == '_' || iswalnum(character);
}

static bool holds(const struct matcher *matcher, int assertion, regoff_t position) {
  bool has_lines = matcher->program->flags & REG_NEWLINE;
  switch (assertion) {
  case '^':
    return position == 0 ? !(matcher->flags & REG_NOTBOL)
                         : has_lines && matcher->text[position - 1] == '\n';
  case '$':
    return position == matcher->end ? !(matcher->flags & REG_NOTEOL)
                                    : has_lines && matcher->text[position] == '\n';
  case '`': return position == 0;
  case '\'': return position == matcher->end;
  }
  int change = is_in_word(matcher, position) - is_in_word(matcher, position - 1);
  return assertion == '<'   ? change > 0
         : assertion == '>' ? change < 0
                            : (assertion == 'b') == (change != 0);
}

static bool match_again(const struct matcher *matcher, int group, regoff_t *position) {
  regoff_t earlier = matcher->slots[2 * group], end = matcher->slots[2 * group + 1];
  while (earlier < end) {
    if (*position == matcher->end) return false;
    int wanted = read_character(matcher, &earlier), found = read_character(matcher, position);
    if (wanted != found &&
        !(matcher->program->flags & REG_ICASE && towlower(wanted) == towlower(found)))
      return false;
  }
  return end >= 0;
}

static void copy_slots(const struct matcher *matcher, regoff_t *target, const regoff_t *source) {
  for (int slot = 0; slot < matcher->slot_count; slot++) target[slot] = source[slot];
}

/* Follows one path until it fails, is accepted, or has to wait for the others. */
static void follow(struct matcher *matcher, int place, regoff_t position) {
  const struct __regex_program *program = matcher->program;
  regoff_t *slots = matcher->slots, *best = matcher->best;
  for (;; place++) {
    const struct instruction *instruction = &program->code[place];
    regoff_t *last_run = &slots[matcher->slot_count + place];
    if (matcher->waiting) {
      if (*last_run == position) return;
      *last_run = position;
    }
    switch (instruction->operation) {
    case SPLIT:
      /* When paths go one by one, this stops a loop whose body has matched nothing. */
      if (!matcher->waiting && instruction->operand <= 0) {
        if (*last_run == position) break;
        set_slot(matcher, last_run - slots, position);
      }
      postpone(matcher, place + instruction->alternative, position);
      __attribute__((fallthrough));
    case JUMP: place += instruction->operand - 1; break;
    case SAVE:
      if (instruction->operand < matcher->slot_count)
        set_slot(matcher, instruction->operand, position);
      break;
    case ASSERT:
      if (!holds(matcher, instruction->operand, position)) return;
      break;
    case BACK_REFERENCE:
      if (!match_again(matcher, instruction->operand, &position)) return;
      break;
    case ACCEPT:
      if (best[0] < 0 || slots[0] < best[0] || (slots[0] == best[0] && slots[1] > best[1]))
        copy_slots(matcher, best, slots);
      return;
    default:
      if (matcher->waiting) {
        regoff_t *path =
            matcher->waiting->items + matcher->waiting->count++ * (1 + matcher->slot_count);
        path[0] = place;
        copy_slots(matcher, path + 1, slots);
        return;
      }
      if (position == matcher->end ||
          !consumes(program, instruction, read_character(matcher, &position)))
        return;
    }
  }
}

/* Follows every path from one place, and leaves the slots as they were. */
static void explore(struct matcher *matcher, int place, regoff_t position) {
  follow(matcher, place, position);
  while (matcher->task_count > 0) {
    struct task task = matcher->tasks[--matcher->task_count];
    if (task.place < 0)
      matcher->slots[~task.place] = task.position;
    else if (matcher->waiting || matcher->best[1] < matcher->end)
      follow(matcher, task.place, task.position);
  }
}

static void search(struct matcher *matcher, regoff_t position, struct paths current,
                   struct paths next, bool wants_any_match) {
  const struct __regex_program *program = matcher->program;
  regoff_t *best = matcher->best;
  matcher->waiting = program->has_back_references ? NULL : &next;
  for (;;) {
    if (best[0] < 0) {
      while (next.count == 0 && position < matcher->end &&
             !program->can_start[(unsigned char)matcher->text[position]])
        position++;
      /* Nothing has matched, so these slots are all unset. */
      copy_slots(matcher, matcher->slots, best);
      explore(matcher, 0, position);
    }
    if (position == matcher->end || (best[0] >= 0 && (next.count == 0 || wants_any_match))) return;
    struct paths emptied = {current.items, 0};
    current = next;
    next = emptied;
    int character = read_character(matcher, &position);
    for (size_t index = 0; index < current.count; index++) {
      const regoff_t *path = current.items + index * (1 + matcher->slot_count);
      if ((best[0] >= 0 && path[1] > best[0]) ||
          !consumes(program, &program->code[path[0]], character))
        continue;
      copy_slots(matcher, matcher->slots, path + 1);
      explore(matcher, path[0] + 1, position);
    }
  }
}

int regexec(const regex_t *regex, const char *text, size_t count, regmatch_t *matches, int flags) {
  const struct __regex_program *program = regex->__program;
  size_t end = flags & REG_STARTEND ? (size_t)matches->rm_eo : strlen(text);
  regoff_t start = flags & REG_STARTEND ? matches->rm_so : 0;
  if (program->flags & REG_NOSUB) count = 0;
  size_t slot_count = 2 * (program->has_back_references ? regex->re_nsub + 1
                                                        : MIN(MAX(count, 1), regex->re_nsub + 1));
  size_t paths_size = program->length * (1 + slot_count),
         state_size = 2 * slot_count + program->length;
  regoff_t *memory = end <= INT_MAX ? malloc((state_size + 2 * paths_size) * sizeof *memory) : NULL;
  if (!memory) return REG_ESPACE;
  memset(memory, -1, state_size * sizeof *memory);
  struct matcher matcher = {.program = program,
                            .text = text,
                            .end = end,
                            .flags = flags,
                            .slot_count = slot_count,
                            .best = memory,
                            .slots = memory + slot_count};
  if (start <= matcher.end)
    search(&matcher, start, (struct paths){memory + state_size, 0},
           (struct paths){memory + state_size + paths_size, 0}, count == 0);
  int status = matcher.is_out_of_memory ? REG_ESPACE : matcher.best[0] < 0 ? REG_NOMATCH : 0;
  for (size_t group = 0; status == 0 && group < count; group++)
    matches[group] = 2 * group < slot_count
                         ? (regmatch_t){matcher.best[2 * group], matcher.best[2 * group + 1]}
                         : (regmatch_t){-1, -1};
  free(matcher.tasks);
  free(memory);
  return status;
}
