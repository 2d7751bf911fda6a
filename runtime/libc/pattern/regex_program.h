/* A compiled regular expression: a program for a non-deterministic machine. */
#pragma once

#include "pattern/bracket.h"
#include <regex.h>

enum operation {
  /* These three consume a character. */
  MATCH_CHARACTER,
  MATCH_ANY,
  MATCH_SET,
  /* Goes both ways, preferring `operand`. Targets are relative, so that code can be copied. */
  SPLIT,
  JUMP,
  /* Records the position in a slot: group n has slots 2n and 2n + 1. */
  SAVE,
  /* The operand is the assertion's own spelling: ^ $ ` ' < > b B. */
  ASSERT,
  BACK_REFERENCE,
  ACCEPT,
};

struct instruction {
  enum operation operation;
  int operand, alternative;
};

/* A bracket expression: its text, and the answers for ASCII. */
struct character_set {
  const char *text;
  bool contains[128];
};

struct __regex_program {
  struct instruction *code;
  struct character_set *sets;
  int length, set_count, flags;
  bool has_back_references;
  /* The bytes that a match can begin with. */
  bool can_start[256];
  char pattern[];
};

static inline int bracket_options_for(int flags) {
  return flags & REG_ICASE ? BRACKET_IGNORES_CASE : 0;
}

/* Whether an instruction that consumes a character takes this one. */
static inline bool consumes(const struct __regex_program *program,
                            const struct instruction *instruction, int character) {
  switch (instruction->operation) {
  case MATCH_CHARACTER:
    return instruction->operand ==
           (program->flags & REG_ICASE ? (int)towlower(character) : character);
  case MATCH_ANY: return character != 0 && (character != '\n' || !(program->flags & REG_NEWLINE));
  default: {
    const struct character_set *set = &program->sets[instruction->operand];
    return character < 128 ? set->contains[character]
                           : __match_bracket(&(const char *){set->text}, character,
                                             bracket_options_for(program->flags));
  }
  }
}
