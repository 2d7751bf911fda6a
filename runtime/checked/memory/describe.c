/* The reports of faults in memory: which object an address is in or near, and so what went wrong.
 */
#include "objects.h"

enum storage { NOWHERE, HEAP, STACK, STATIC };

struct object {
  enum storage storage;
  const char *start;
  size_t size;
  bool has_ended;
  const struct block *block;
  /* Of a variable's declaration, or of the alloca that made it. */
  const struct site *site;
  bool is_allocation;
};

/* Zero inside it. A fault after one object is likelier than one as far before the next. */
static size_t distance(const struct object *object, const char *address) {
  if (object->storage == NOWHERE) return SIZE_MAX;
  const char *end = object->start + object->size;
  if (address >= object->start && address < end) return 0;
  size_t bytes = address >= end ? address - end + 1 : object->start - address + 1;
  return object->has_ended ? bytes + UNIT_SIZE : bytes;
}

static void consider(struct object *best, struct object object, const char *address) {
  if (distance(&object, address) < distance(best, address)) *best = object;
}

static void consider_block(struct object *best, const struct block *block, const char *address) {
  if (block->life != LIVE && block->life != ENDED) return;
  bool has_ended = block->life == ENDED;
  consider(best, (struct object){HEAP, bytes_of(block), block->size, has_ended, .block = block},
           address);
}

static void consider_frame(struct object *best, const struct frame *frame, const char *address) {
  if (frame->life != LIVE && frame->life != ENDED) return;
  const char *bytes = (const char *)frame + frame->offset;
  struct object object = {STACK, bytes, .has_ended = frame->life == ENDED};
  if (frame->is_allocation) {
    object.size = frame->size - ALLOCATION_GAP;
    object.site = frame->allocation_site;
    object.is_allocation = true;
    return consider(best, object, address);
  }
  for (size_t index = 0; index < frame->layout->count; index++) {
    const struct variable *variable = &frame->layout->variables[index];
    object.start = bytes + variable->offset;
    object.size = variable->size;
    object.site = relative(variable, variable->site);
    consider(best, object, address);
  }
}

static void consider_global(struct object *best, const struct global *global, const char *address) {
  if (!global) return;
  consider(best, (struct object){STATIC, global->start, global->size, .site = global->site},
           address);
}

static struct object nearest_object(const char *address) {
  struct object best = {NOWHERE};
  struct slot slot = __arena_find(address);
  if (slot.kind == NO_SPAN) {
    const struct global *global = __global_at(address);
    consider_global(&best, global, address);
    if (global) consider_global(&best, __global_at(global->start + global->padded_size), address);
    return best;
  }
  /* An overrun by the C library may have damaged the later header, so the earlier goes first. */
  for (const char *start = slot.is_first ? slot.start : slot.start - slot.size;
       start <= slot.start && distance(&best, address) > 1; start += slot.size) {
    if (slot.kind == HEAP_SPAN)
      consider_block(&best, (const struct block *)start, address);
    else
      consider_frame(&best, (const struct frame *)start, address);
  }
  return best;
}

static void describe(const struct object *object, const char *address) {
  if (object->storage == NOWHERE) return;
  const char *end = object->start + object->size;
  bool is_before = address < object->start, is_after = address >= end;
  size_t bytes = is_before ? object->start - address : address - (is_after ? end : object->start);
  const char *relation = is_before ? "before" : is_after ? "after" : "inside";
  if (object->storage == HEAP) {
    __report_say("the address is %B %s a block of %B, allocated", bytes, relation, object->size);
    __report_trace(object->block->allocation_trace);
    if (!object->has_ended) return;
    __report_say("and freed");
    return __report_trace(object->block->release_trace);
  }
  if (object->is_allocation) {
    __report_say("the address is %B %s %B of the stack, allocated", bytes, relation, object->size);
    return __report_site(object->site);
  }
  const struct site *site = object->site;
  __report_say("the address is %B %s %s, of %B, declared", bytes, relation,
               relative(site, site->name), object->size);
  __report_site(relative(site, site->caller));
}

void __report_object(const void *address) {
  struct object object = nearest_object(address);
  describe(&object, address);
}

static const char *fault_in(const struct object *object, const char *address) {
  if (object->storage == NOWHERE) return "invalid access";
  bool is_inside = distance(object, address) == 0;
  if (object->has_ended && (is_inside || object->storage == STACK))
    return object->storage == HEAP ? "use after free" : "use after return";
  if (is_inside) return "use of poisoned memory";
  if (object->storage == HEAP) return "heap out of bounds";
  return object->storage == STACK ? "stack out of bounds" : "global out of bounds";
}

static _Noreturn void report(const char *kind, const void *start, size_t size, bool writes,
                             const struct object *object, const void *fault,
                             const struct site *site) {
  __report_begin("%s: %s of %B at %p", kind, writes ? "write" : "read", size, start);
  __report_stack(site);
  describe(object, fault);
  __report_end();
}

void __report_access(const void *start, size_t size, bool writes, const void *fault,
                     const struct site *site) {
  if (is_near(start, POISON_ADDRESS)) __checked_uninitialised(site);
  struct object object = nearest_object(fault);
  const char *kind = is_near(start, 0) ? "null pointer" : fault_in(&object, fault);
  report(kind, start, size, writes, &object, fault, site);
}

/* For an access that the compiler knows to be meant for one variable, however far off it is. */
PUBLIC _Noreturn void __checked_outside(const char *start, size_t size, const char *variable,
                                        size_t variable_size, const struct site *declaration,
                                        const struct site *site) {
  bool is_local = __arena_find(variable).kind == FRAME_SPAN;
  struct object object = {is_local ? STACK : STATIC, variable, variable_size, .site = declaration};
  const char *fault = start < variable ? start : MAX(start, variable + variable_size);
  report(fault_in(&object, fault), start, size, site->flags & SITE_WRITES, &object, fault, site);
}

void __report_uninitialised(const void *origin, const struct site *read, const struct site *use) {
  __report_begin("uninitialised value: it decides a branch, an address or a call of the C library");
  __report_stack(use);
  if (read) {
    __report_say("the latest read of uninitialised memory was");
    __report_site(read);
  }
  if (origin) __report_object(origin);
  __report_end();
}
