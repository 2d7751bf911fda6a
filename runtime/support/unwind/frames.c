// Steps from a frame to its caller. `.eh_frame_hdr` leads to the function's FDE, whose
// instructions, run up to the program counter after those of its CIE, say where each register was
// saved.

#include "unwind.h"

struct segment {
  uint32_t type, flags;
  uintptr_t offset, address, physical_address, file_size, memory_size, alignment;
};

struct module {
  uintptr_t base;
  const char *name;
  const struct segment *segments;
  uint16_t segment_count;
};

int dl_iterate_phdr(int (*visit)(struct module *, size_t, void *), void *data);

enum { SEGMENT_LOAD = 1, SEGMENT_FRAME_INDEX = 0x6474e550 };

// `.eh_frame_hdr`, in the encodings that every linker uses. Offsets are from its start.
struct frame_index {
  uint32_t encodings;
  int32_t table;
  uint32_t count;

  struct {
    int32_t function, record;
  } entries[];
};

enum { USUAL_INDEX_ENCODINGS = 0x3b031b01 };

struct search {
  uintptr_t address;
  const struct frame_index *index;
};

static int visit_module(struct module *module, size_t size, void *data) {
  (void)size;
  struct search *search = data;
  const struct frame_index *index = NULL;
  bool is_inside = false;
  for (int number = 0; number < module->segment_count; number++) {
    const struct segment *segment = &module->segments[number];
    uintptr_t start = module->base + segment->address;
    if (segment->type == SEGMENT_FRAME_INDEX) index = (const struct frame_index *)start;
    if (segment->type == SEGMENT_LOAD && search->address - start < segment->memory_size)
      is_inside = true;
  }
  if (!is_inside) return 0;
  if (!index || index->encodings != USUAL_INDEX_ENCODINGS)
    __unwind_fail("no index of unwind tables; link with --eh-frame-hdr");
  search->index = index;
  return 1;
}

// The FDE of the last function that starts at or before an address.
static const uint8_t *find_record(uintptr_t address) {
  struct search search = {address, NULL};
  if (!dl_iterate_phdr(visit_module, &search)) return NULL;
  const struct frame_index *index = search.index;
  intptr_t offset = address - (uintptr_t)index;
  size_t low = 0, high = index->count;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (index->entries[middle].function <= offset)
      low = middle + 1;
    else
      high = middle;
  }
  return low == 0 ? NULL : (const uint8_t *)index + index->entries[low - 1].record;
}

// What a CIE says.
struct common {
  uintptr_t code_factor;
  intptr_t data_factor;
  int address_encoding, landing_pad_encoding;
  bool has_extra_data, is_signal_frame;
  uintptr_t personality;
  const uint8_t *instructions, *end;
};

static struct common read_common(const uint8_t *cursor) {
  struct common common = {.landing_pad_encoding = ENCODING_OMITTED};
  uintptr_t length = __unwind_read_fixed(&cursor, 4);
  common.end = cursor + length;
  cursor += 5; // The zero that marks a CIE, and its version.
  const uint8_t *letters = cursor;
  while (*cursor++) continue;
  common.code_factor = __unwind_read_unsigned(&cursor);
  common.data_factor = __unwind_read_signed(&cursor);
  if (__unwind_read_unsigned(&cursor) != PROGRAM_COUNTER) __unwind_fail("unusual return register");
  for (; *letters; letters++) {
    switch (*letters) {
    case 'z':
      common.has_extra_data = true;
      __unwind_read_unsigned(&cursor);
      break;
    case 'R': common.address_encoding = *cursor++; break;
    case 'L': common.landing_pad_encoding = *cursor++; break;
    case 'S': common.is_signal_frame = true; break;
    case 'P':
      cursor++;
      common.personality = __unwind_read_encoded(&cursor, cursor[-1]);
      break;
    default: __unwind_fail("unknown augmentation");
    }
  }
  common.instructions = cursor;
  return common;
}

// Where a register of the caller is. Offsets are from the frame address, which is the caller's
// stack pointer at the call.
struct rule {
  enum { UNCHANGED, LOST, AT_OFFSET, IN_REGISTER, AT_EXPRESSION, IS_EXPRESSION } kind;

  intptr_t operand;
};

struct rules {
  struct rule registers[REGISTER_COUNT];
  // The frame address is either this expression, or a register plus an offset.
  const uint8_t *frame_expression;
  uintptr_t frame_register;
  intptr_t frame_offset;
};

enum { MOST_REMEMBERED = 8 };

struct interpreter {
  const struct common *common;
  const uint8_t *cursor;
  uintptr_t location, arguments_size;
  struct rules rules, initial, remembered[MOST_REMEMBERED];
  int remembered_count;
};

enum {
  CFA_NOP = 0x00,
  CFA_ADVANCE_1 = 0x02,
  CFA_ADVANCE_2 = 0x03,
  CFA_ADVANCE_4 = 0x04,
  CFA_OFFSET_EXTENDED = 0x05,
  CFA_RESTORE_EXTENDED = 0x06,
  CFA_UNDEFINED = 0x07,
  CFA_SAME_VALUE = 0x08,
  CFA_REGISTER = 0x09,
  CFA_REMEMBER_STATE = 0x0a,
  CFA_RESTORE_STATE = 0x0b,
  CFA_DEFINE = 0x0c,
  CFA_DEFINE_REGISTER = 0x0d,
  CFA_DEFINE_OFFSET = 0x0e,
  CFA_DEFINE_EXPRESSION = 0x0f,
  CFA_EXPRESSION = 0x10,
  CFA_OFFSET_SIGNED = 0x11,
  CFA_VALUE_EXPRESSION = 0x16,
  CFA_ARGUMENTS_SIZE = 0x2e,
  // These three hold an operand in their low six bits.
  CFA_ADVANCE = 0x40,
  CFA_OFFSET = 0x80,
  CFA_RESTORE = 0xc0,
};

static const uint8_t *skip_expression(const uint8_t **cursor) {
  const uint8_t *start = *cursor;
  uintptr_t length = __unwind_read_unsigned(cursor);
  *cursor += length;
  return start;
}

// Reads the rest of an instruction that gives one register a rule.
static void set_rule(struct interpreter *state, int opcode, uintptr_t number) {
  const uint8_t **cursor = &state->cursor;
  intptr_t factor = state->common->data_factor;
  struct rule rule = {UNCHANGED, 0};
  switch (opcode) {
  case CFA_OFFSET_EXTENDED:
    rule = (struct rule){AT_OFFSET, __unwind_read_unsigned(cursor) * factor};
    break;
  case CFA_OFFSET_SIGNED:
    rule = (struct rule){AT_OFFSET, __unwind_read_signed(cursor) * factor};
    break;
  case CFA_REGISTER: rule = (struct rule){IN_REGISTER, __unwind_read_unsigned(cursor)}; break;
  case CFA_EXPRESSION:
    rule = (struct rule){AT_EXPRESSION, (intptr_t)skip_expression(cursor)};
    break;
  case CFA_VALUE_EXPRESSION:
    rule = (struct rule){IS_EXPRESSION, (intptr_t)skip_expression(cursor)};
    break;
  case CFA_UNDEFINED: rule.kind = LOST; break;
  case CFA_SAME_VALUE: break;
  case CFA_RESTORE_EXTENDED:
    if (number < REGISTER_COUNT) rule = state->initial.registers[number];
    break;
  default: __unwind_fail("unknown frame instruction");
  }
  if (number < REGISTER_COUNT) state->rules.registers[number] = rule;
}

static void run_instruction(struct interpreter *state) {
  const uint8_t **cursor = &state->cursor;
  struct rules *rules = &state->rules;
  int opcode = *(*cursor)++;
  int operand = opcode & 0x3f;
  switch (opcode < CFA_ADVANCE ? opcode : opcode - operand) {
  case CFA_NOP: break;
  case CFA_ADVANCE: state->location += operand * state->common->code_factor; break;
  case CFA_ADVANCE_1:
  case CFA_ADVANCE_2:
  case CFA_ADVANCE_4:
    state->location +=
        __unwind_read_fixed(cursor, 1 << (opcode - CFA_ADVANCE_1)) * state->common->code_factor;
    break;
  case CFA_OFFSET: set_rule(state, CFA_OFFSET_EXTENDED, operand); break;
  case CFA_RESTORE: set_rule(state, CFA_RESTORE_EXTENDED, operand); break;
  case CFA_REMEMBER_STATE:
    if (state->remembered_count == MOST_REMEMBERED) __unwind_fail("too many remembered states");
    state->remembered[state->remembered_count++] = *rules;
    break;
  case CFA_RESTORE_STATE: *rules = state->remembered[--state->remembered_count]; break;
  case CFA_DEFINE:
  case CFA_DEFINE_REGISTER:
    rules->frame_expression = NULL;
    rules->frame_register = __unwind_read_unsigned(cursor);
    if (opcode == CFA_DEFINE) rules->frame_offset = __unwind_read_unsigned(cursor);
    break;
  case CFA_DEFINE_OFFSET: rules->frame_offset = __unwind_read_unsigned(cursor); break;
  case CFA_DEFINE_EXPRESSION: rules->frame_expression = skip_expression(cursor); break;
  case CFA_ARGUMENTS_SIZE: state->arguments_size = __unwind_read_unsigned(cursor); break;
  default: set_rule(state, opcode, __unwind_read_unsigned(cursor));
  }
}

enum { OP_DEREFERENCE = 0x06, OP_ADD_CONSTANT = 0x23, OP_REGISTER_PLUS_OFFSET = 0x70 };

// Signal frames and realigned stacks use expressions, of which none needs more than one value.
static uintptr_t evaluate(const uint8_t *cursor, const uintptr_t *registers, uintptr_t value) {
  uintptr_t length = __unwind_read_unsigned(&cursor);
  for (const uint8_t *end = cursor + length; cursor < end;) {
    unsigned opcode = *cursor++;
    unsigned number = opcode - OP_REGISTER_PLUS_OFFSET;
    if (opcode == OP_DEREFERENCE)
      value = *(uintptr_t *)value;
    else if (opcode == OP_ADD_CONSTANT)
      value += __unwind_read_unsigned(&cursor);
    else if (number < REGISTER_COUNT)
      value = registers[number] + __unwind_read_signed(&cursor);
    else
      __unwind_fail("unknown expression");
  }
  return value;
}

static void apply_rules(const struct rules *rules, const uintptr_t *own, uintptr_t *callers) {
  uintptr_t frame = rules->frame_expression ? evaluate(rules->frame_expression, own, 0)
                                            : own[rules->frame_register] + rules->frame_offset;
  for (int number = 0; number < REGISTER_COUNT; number++) {
    intptr_t operand = rules->registers[number].operand;
    uintptr_t *value = &callers[number];
    switch (rules->registers[number].kind) {
    case UNCHANGED: *value = number == STACK_POINTER ? frame : own[number]; break;
    case LOST: *value = 0; break;
    case AT_OFFSET: *value = *(uintptr_t *)(frame + operand); break;
    case IN_REGISTER: *value = own[operand]; break;
    case AT_EXPRESSION:
      *value = *(uintptr_t *)evaluate((const uint8_t *)operand, own, frame);
      break;
    case IS_EXPRESSION: *value = evaluate((const uint8_t *)operand, own, frame); break;
    }
  }
}

bool __unwind_describe(struct _Unwind_Context *frame, struct _Unwind_Context *caller) {
  uintptr_t address = current_instruction(frame);
  const uint8_t *cursor = find_record(address);
  if (!cursor) return false;
  uintptr_t length = __unwind_read_fixed(&cursor, 4);
  const uint8_t *body = cursor;
  struct common common = read_common(body - __unwind_read_fixed(&cursor, 4));
  frame->function = __unwind_read_encoded(&cursor, common.address_encoding);
  if (address - frame->function >= __unwind_read_encoded(&cursor, common.address_encoding & 0xf))
    return false;
  frame->personality = common.personality;
  frame->landing_pads = NULL;
  if (common.has_extra_data) __unwind_read_unsigned(&cursor);
  if (common.landing_pad_encoding != ENCODING_OMITTED) {
    frame->landing_pads =
        (const uint8_t *)__unwind_read_encoded(&cursor, common.landing_pad_encoding);
  }

  struct interpreter state = {
      .common = &common, .cursor = common.instructions, .location = frame->function};
  while (state.cursor < common.end) run_instruction(&state);
  state.initial = state.rules;
  for (state.cursor = cursor; state.cursor < body + length && state.location <= address;)
    run_instruction(&state);
  frame->arguments_size = state.arguments_size;
  apply_rules(&state.rules, frame->registers, caller->registers);
  caller->was_interrupted = common.is_signal_frame;
  return true;
}
