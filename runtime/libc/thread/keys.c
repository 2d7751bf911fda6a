/* Thread-specific values. A key's generation is odd while it is in use, and a thread's value counts
 * only if it was set in the current generation, so deleting a key touches no other thread. */
#include "internal/lock.h"
#include "internal/thread.h"
#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static struct key {
  unsigned long generation;
  void (*destructor)(void *);
} keys[PTHREAD_KEYS_MAX];

static int lock;

static bool is_in_use(pthread_key_t key) {
  return key < PTHREAD_KEYS_MAX && keys[key].generation % 2;
}

int pthread_key_create(pthread_key_t *result, void (*destructor)(void *)) {
  HOLD_LOCK(&lock);
  for (pthread_key_t key = 0; key < PTHREAD_KEYS_MAX; key++) {
    if (is_in_use(key)) continue;
    keys[key] = (struct key){keys[key].generation + 1, destructor};
    *result = key;
    return 0;
  }
  return EAGAIN;
}

int pthread_key_delete(pthread_key_t key) {
  HOLD_LOCK(&lock);
  if (!is_in_use(key)) return EINVAL;
  keys[key].generation++;
  return 0;
}

void *pthread_getspecific(pthread_key_t key) {
  struct thread *self = thread_self();
  if (key >= self->key_count || self->key_values[key].generation != keys[key].generation)
    return NULL;
  return self->key_values[key].value;
}

int pthread_setspecific(pthread_key_t key, const void *value) {
  struct thread *self = thread_self();
  if (!is_in_use(key)) return EINVAL;
  if (key >= self->key_count) {
    /* The first values live in the record, since replacements for malloc use keys themselves. */

    bool fits_inline = key < LENGTH_OF(self->first_key_values);
    struct key_value *values =
        fits_inline ? self->first_key_values : calloc(PTHREAD_KEYS_MAX, sizeof *values);
    if (!values) return ENOMEM;
    if (!fits_inline) memcpy(values, self->first_key_values, sizeof self->first_key_values);
    self->key_values = values;
    self->key_count = fits_inline ? LENGTH_OF(self->first_key_values) : PTHREAD_KEYS_MAX;
  }
  self->key_values[key] = (struct key_value){(void *)value, keys[key].generation};
  return 0;
}

void __run_key_destructors(struct thread *thread) {
  bool has_run_any = true;
  for (int round = 0; round < PTHREAD_DESTRUCTOR_ITERATIONS && has_run_any; round++) {
    has_run_any = false;
    for (pthread_key_t key = 0; key < thread->key_count; key++) {
      void *value = pthread_getspecific(key);
      if (!value || !keys[key].destructor) continue;
      thread->key_values[key].value = NULL;
      keys[key].destructor(value);
      has_run_any = true;
    }
  }
  thread->key_count = 0;
  if (thread->key_values != thread->first_key_values) free(thread->key_values);
}
