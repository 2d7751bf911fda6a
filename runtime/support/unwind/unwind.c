// The entry points of the Itanium unwinding ABI that C needs: forced unwinding, which runs
// clean-ups but which nothing can catch, and backtraces.

#include "unwind.h"

enum reason {
  NO_REASON = 0,
  FATAL_ERROR = 2,
  END_OF_STACK = 5,
  INSTALL_CONTEXT = 7,
  CONTINUE_UNWINDING = 8
};

enum { CLEANUP_PHASE = 2, IS_FORCED = 8, IS_END_OF_STACK = 16 };

enum { ABI_VERSION = 1 };

struct exception;
typedef enum reason stop_function(int version, int actions, uint64_t kind, struct exception *,
                                  struct _Unwind_Context *, void *argument);
typedef enum reason personality_function(int version, int actions, uint64_t kind,
                                         struct exception *, struct _Unwind_Context *);

struct exception {
  uint64_t kind;
  void *destroy;
  // Asked about each frame, and ends the unwinding by never returning.
  stop_function *stop;
  void *stop_argument;
};

long write(int file, const void *bytes, size_t size);
size_t strlen(const char *text);
_Noreturn void abort(void);

void __unwind_fail(const char *reason) {
  const char *parts[] = {"cannot unwind the stack: ", reason, "\n"};
  for (int index = 0; index < 3; index++) write(2, parts[index], strlen(parts[index]));
  abort();
}

// Moves from an entry point's own frame to its caller's.
static void leave_entry_point(struct _Unwind_Context *frame) {
  struct _Unwind_Context caller = {0};
  if (!__unwind_describe(frame, &caller)) __unwind_fail("the unwinder has no unwind table");
  *frame = caller;
}

static enum reason unwind(struct exception *exception, struct _Unwind_Context *frame) {
  leave_entry_point(frame);
  for (struct _Unwind_Context caller = {0};; *frame = caller) {
    bool is_known = __unwind_describe(frame, &caller);
    int actions = CLEANUP_PHASE | IS_FORCED | (is_known ? 0 : IS_END_OF_STACK);
    if (exception->stop(ABI_VERSION, actions, exception->kind, exception, frame,
                        exception->stop_argument) != NO_REASON) {
      return FATAL_ERROR;
    }
    if (!is_known) return END_OF_STACK;
    personality_function *personality = (personality_function *)frame->personality;
    if (personality &&
        personality(ABI_VERSION, actions, exception->kind, exception, frame) == INSTALL_CONTEXT) {
      frame->registers[STACK_POINTER] += frame->arguments_size;
      __unwind_restore(frame->registers);
    }
  }
}

enum reason _Unwind_ForcedUnwind(struct exception *exception, stop_function *stop, void *argument) {
  struct _Unwind_Context frame = {0};
  __unwind_save(frame.registers);
  exception->stop = stop;
  exception->stop_argument = argument;
  return unwind(exception, &frame);
}

// A landing pad ends by calling this.
void _Unwind_Resume(struct exception *exception) {
  struct _Unwind_Context frame = {0};
  __unwind_save(frame.registers);
  unwind(exception, &frame);
  __unwind_fail("nothing stopped the unwinding");
}

enum reason _Unwind_Backtrace(enum reason (*visit)(struct _Unwind_Context *, void *),
                              void *argument) {
  struct _Unwind_Context frame = {0};
  __unwind_save(frame.registers);
  leave_entry_point(&frame);
  for (struct _Unwind_Context caller = {0};; frame = caller) {
    bool is_known = __unwind_describe(&frame, &caller);
    if (visit(&frame, argument) != NO_REASON) return FATAL_ERROR;
    if (!is_known) return END_OF_STACK;
  }
}

uintptr_t _Unwind_GetIP(struct _Unwind_Context *frame) {
  return frame->registers[PROGRAM_COUNTER];
}

uintptr_t _Unwind_GetIPInfo(struct _Unwind_Context *frame, int *is_before_instruction) {
  *is_before_instruction = current_instruction(frame) == frame->registers[PROGRAM_COUNTER];
  return frame->registers[PROGRAM_COUNTER];
}

// The frame address of the function that this frame called.
uintptr_t _Unwind_GetCFA(struct _Unwind_Context *frame) {
  return frame->registers[STACK_POINTER];
}

// The personality routine of C: finds the landing pad, if any, for the call that a frame is in.
enum reason __gcc_personality_v0(int version, int actions, uint64_t kind,
                                 struct exception *exception, struct _Unwind_Context *frame) {
  (void)version, (void)kind;
  const uint8_t *cursor = frame->landing_pads;
  if (!(actions & CLEANUP_PHASE) || !cursor) return CONTINUE_UNWINDING;
  int encoding = *cursor++;
  uintptr_t base =
      encoding == ENCODING_OMITTED ? frame->function : __unwind_read_encoded(&cursor, encoding);
  if (*cursor++ != ENCODING_OMITTED) __unwind_read_unsigned(&cursor); // The table of C++ types.
  encoding = *cursor++;
  uintptr_t size = __unwind_read_unsigned(&cursor);

  uintptr_t offset = current_instruction(frame) - frame->function;
  for (const uint8_t *end = cursor + size; cursor < end;) {
    uintptr_t start = __unwind_read_encoded(&cursor, encoding);
    uintptr_t length = __unwind_read_encoded(&cursor, encoding);
    uintptr_t landing_pad = __unwind_read_encoded(&cursor, encoding);
    __unwind_read_unsigned(&cursor); // What C++ would catch there.
    if (offset - start >= length || landing_pad == 0) continue;
    frame->registers[EXCEPTION_REGISTER] = (uintptr_t)exception;
    frame->registers[SELECTOR_REGISTER] = 0;
    frame->registers[PROGRAM_COUNTER] = base + landing_pad;
    return INSTALL_CONTEXT;
  }
  return CONTINUE_UNWINDING;
}
