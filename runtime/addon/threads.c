/* An add-on's threads are the host's, so that they may call malloc and Node, and a pthread_t is the
 * host's too. Only attributes and cleanup handlers have another form there. */
#include "internal/syscall.h"
#include "internal/thread.h"
#include <dlfcn.h>
#include <pthread.h>

/* The host's function, where this library has one of the same name. */
#define HOST(name) ((__typeof(name) *)dlsym(RTLD_DEFAULT, #name))

struct thread *__guest_thread(void) {
  static _Thread_local struct thread record;
  if (UNLIKELY(record.id == 0)) record.id = KERNEL(gettid);
  return &record;
}

/* Twice the room that glibc or musl needs on any processor. */
union host_attributes {
  pthread_attr_t opaque;
  char room[128];
};

static int translate(const pthread_attr_t *own, pthread_attr_t *host) {
  int error = own->__stack ? HOST(pthread_attr_setstack)(host, own->__stack, own->__stack_size)
                           : HOST(pthread_attr_setstacksize)(host, own->__stack_size);
  if (!error) error = HOST(pthread_attr_setguardsize)(host, own->__guard_size);
  if (!error) error = HOST(pthread_attr_setdetachstate)(host, own->__detach_state);
  if (error || own->__inherit != PTHREAD_EXPLICIT_SCHED) return error;
  /* musl's structure is longer, but it too reads only the priority. */
  struct sched_param parameters = {.sched_priority = own->__priority};
  error = HOST(pthread_attr_setinheritsched)(host, PTHREAD_EXPLICIT_SCHED);
  if (!error) error = HOST(pthread_attr_setschedpolicy)(host, own->__policy);
  return error ? error : HOST(pthread_attr_setschedparam)(host, &parameters);
}

/* The defaults are this library's, since musl's stacks are only 128 KiB. */
int pthread_create(pthread_t *result, const pthread_attr_t *attributes, void *(*routine)(void *),
                   void *argument) {
  pthread_attr_t defaults;
  if (!attributes) {
    pthread_attr_init(&defaults);
    attributes = &defaults;
  }
  union host_attributes host;
  HOST(pthread_attr_init)(&host.opaque);
  int error = translate(attributes, &host.opaque);
  if (!error) error = HOST(pthread_create)(result, &host.opaque, routine, argument);
  HOST(pthread_attr_destroy)(&host.opaque);
  return error;
}

void pthread_exit(void *result) {
  struct thread *self = thread_self();
  while (self->cleanups) __cleanup_pop(self->cleanups, true);
  HOST(pthread_exit)(result);
  __builtin_unreachable();
}
