/* Forbids the padding that the compiler has put after each static variable. */
#include "objects.h"

struct module {
  struct module *next;
  struct global globals[];
};

static struct module *modules;

PUBLIC void __checked_add_module(struct module *module) {
  __checked_start();
  for (const struct global *global = module->globals; global->start; global++) {
    if (__shadow_claim((uintptr_t)global->start, global->padded_size))
      mark(global->start + global->size, global->padded_size - global->size, FORBIDDEN);
  }
  __heap_lock();
  module->next = modules;
  modules = module;
  __heap_unlock();
}

/* What is mapped in a library's place must find the shadow clear. */
PUBLIC void __checked_remove_module(struct module *module) {
  for (const struct global *global = module->globals; global->start; global++)
    mark(global->start, global->padded_size, INITIALISED);
  __heap_lock();
  struct module **link = &modules;
  while (*link && *link != module) link = &(*link)->next;
  if (*link) *link = module->next;
  __heap_unlock();
}

const struct global *__global_at(const void *address) {
  for (const struct module *module = modules; module; module = module->next) {
    for (const struct global *global = module->globals; global->start; global++) {
      if ((size_t)((const char *)address - global->start) < global->padded_size) return global;
    }
  }
  return NULL;
}
