/* Functions that run at exit, last registered first. */
#include "internal/lock.h"
#include <stdlib.h>

struct handler {
  void (*plain)(void);
  void (*with_status)(int, void *);
  void *argument;
};

/* The first block is static, because the standard promises 32 registrations that cannot fail. */
struct handler_block {
  struct handler_block *older;
  int count;
  struct handler handlers[32];
};

struct handler_stack {
  struct handler_block *newest, first;
};

static struct handler_stack normal_handlers, quick_handlers;
static int lock;

static int push(struct handler_stack *stack, struct handler handler) {
  HOLD_LOCK(&lock);
  if (!stack->newest) stack->newest = &stack->first;
  if (stack->newest->count == LENGTH_OF(stack->first.handlers)) {
    struct handler_block *block = calloc(1, sizeof *block);
    if (!block) return -1;
    block->older = stack->newest;
    stack->newest = block;
  }
  stack->newest->handlers[stack->newest->count++] = handler;
  return 0;
}

static bool pop(struct handler_stack *stack, struct handler *handler) {
  HOLD_LOCK(&lock);
  while (stack->newest && stack->newest->count == 0) stack->newest = stack->newest->older;
  if (stack->newest) *handler = stack->newest->handlers[--stack->newest->count];
  return stack->newest;
}

static void run(struct handler_stack *stack, int status) {
  for (struct handler handler; pop(stack, &handler);) {
    if (handler.plain)
      handler.plain();
    else
      handler.with_status(status, handler.argument);
  }
}

static void run_normal_handlers(int status) {
  run(&normal_handlers, status);
}

int atexit(void (*function)(void)) {
  __process.run_exit_handlers = run_normal_handlers;
  return push(&normal_handlers, (struct handler){.plain = function});
}

int on_exit(void (*function)(int, void *), void *argument) {
  __process.run_exit_handlers = run_normal_handlers;
  return push(&normal_handlers, (struct handler){.with_status = function, .argument = argument});
}

int at_quick_exit(void (*function)(void)) {
  return push(&quick_handlers, (struct handler){.plain = function});
}

void quick_exit(int status) {
  run(&quick_handlers, status);
  _Exit(status);
}
