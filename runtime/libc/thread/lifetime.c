/* Creating, ending, joining and cancelling threads.
 *
 * One mapping holds a thread's guard page, its stack and, on top, its record and thread-local
 * storage. Whoever joins the thread releases it; a detached thread unmaps its own. */
#include "internal/lock.h"
#include "internal/syscall.h"
#include "internal/thread.h"
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { JOINABLE, DETACHED, ENDED };

#define THREAD_CLONE_FLAGS                                                            \
  (CLONE_VM | CLONE_FS | CLONE_FILES | CLONE_SIGHAND | CLONE_THREAD | CLONE_SYSVSEM | \
   CLONE_SETTLS | CLONE_PARENT_SETTID | CLONE_CHILD_CLEARTID)

/* Mappings of joined threads, kept for the next ones. Guarded by the thread list's lock. */
static struct mapping {
  char *start;
  size_t size, guard_size;
} spare_mappings[4];

static char *obtain_mapping(size_t size, size_t guard_size) {
  for (struct mapping *spare = spare_mappings; spare < spare_mappings + LENGTH_OF(spare_mappings);
       spare++) {
    if (spare->size != size || spare->guard_size != guard_size) continue;
    spare->size = 0;
    __thread_area_clear(spare->start + size - __thread_area_size());
    return spare->start;
  }
  long start = KERNEL(mmap, 0, size, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK | MAP_NORESERVE, -1, 0);
  if (is_kernel_error(start)) return NULL;
  if (KERNEL(mprotect, start, guard_size, PROT_NONE) == 0) return (char *)start;
  KERNEL(munmap, (void *)start, size);
  return NULL;
}

static void release_mapping(const struct thread *thread) {
  if (!thread->mapping) return;
  HOLD_LOCK(&__thread_list_lock);
  for (size_t index = 0; index < LENGTH_OF(spare_mappings); index++) {
    if (spare_mappings[index].size != 0) continue;
    spare_mappings[index] =
        (struct mapping){thread->mapping, thread->mapping_size, thread->guard_size};
    return;
  }
  KERNEL(munmap, thread->mapping, thread->mapping_size);
}

static int run_thread(void *record) {
  struct thread *self = record;
  __restore_signals(self->initial_signal_mask);
  pthread_exit(self->routine(self->argument));
}

static struct thread *allocate_thread(const pthread_attr_t *attributes) {
  size_t page = __process.page_size, area_size = __thread_area_size();
  if (attributes->__stack_size > PTRDIFF_MAX / 2 || attributes->__guard_size > PTRDIFF_MAX / 2)
    return NULL;
  size_t guard_size = attributes->__stack ? 0 : align_up(attributes->__guard_size, page);
  size_t stack_size = attributes->__stack ? 0 : attributes->__stack_size;
  size_t size = align_up(guard_size + stack_size + area_size, page);
  char *mapping = obtain_mapping(size, guard_size);
  if (!mapping) return NULL;
  struct thread *thread = __thread_area_initialize(mapping + size - area_size);
  thread->mapping = mapping;
  thread->mapping_size = size;
  thread->guard_size = guard_size;
  thread->stack = attributes->__stack ? attributes->__stack : mapping + guard_size;
  thread->stack_size =
      attributes->__stack ? attributes->__stack_size : size - area_size - guard_size;
  return thread;
}

int pthread_create(pthread_t *result, const pthread_attr_t *attributes, void *(*routine)(void *),
                   void *argument) {
  pthread_attr_t defaults;
  if (!attributes) {
    pthread_attr_init(&defaults);
    attributes = &defaults;
  }
  __process.is_threaded = true;
  HOLD_LOCK(&__thread_list_lock);
  struct thread *self = thread_self(), *thread = allocate_thread(attributes);
  if (!thread) return EAGAIN;
  thread->routine = routine;
  thread->argument = argument;
  thread->join_state = attributes->__detach_state == PTHREAD_CREATE_DETACHED ? DETACHED : JOINABLE;
  *result = (pthread_t)thread;

  thread->initial_signal_mask = __block_all_signals();
  long id = __cpu_clone(run_thread, thread->stack + thread->stack_size, THREAD_CLONE_FLAGS, thread,
                        &thread->id, thread_pointer_of(thread), &thread->is_running);
  __restore_signals(thread->initial_signal_mask);
  if (id < 0) {
    KERNEL(munmap, thread->mapping, thread->mapping_size);
    return EAGAIN;
  }
  /* The thread cannot end before this, since that takes the lock. */
  thread->previous = self;
  thread->next = self->next;
  self->next = thread->next->previous = thread;
  if (attributes->__inherit == PTHREAD_EXPLICIT_SCHED)
    KERNEL(sched_setscheduler, id, attributes->__policy, &attributes->__priority);
  return 0;
}

void pthread_exit(void *result) {
  struct thread *self = thread_self();
  self->cancel_is_disabled = true;
  self->result = result;
  while (self->cleanups) __cleanup_pop(self->cleanups, true);
  __run_key_destructors(self);
  if (__process.release_thread_heap) __process.release_thread_heap();

  __lock(&__thread_list_lock);
  if (self->next == self) {
    __unlock(&__thread_list_lock);
    exit(0);
  }
  __block_all_signals();
  self->previous->next = self->next;
  self->next->previous = self->previous;
  __unlock(&__thread_list_lock);

  if (!compare_and_swap(&self->join_state, JOINABLE, ENDED) && self->mapping) {
    KERNEL(set_tid_address, 0);
    __cpu_unmap_and_exit(self->mapping, self->mapping_size);
  }
  for (;;) KERNEL(exit, 0);
}

int pthread_timedjoin_np(pthread_t handle, void **result, const struct timespec *deadline) {
  struct thread *thread = (struct thread *)handle;
  if (thread == thread_self()) return EDEADLK;
  if (thread->join_state == DETACHED) return EINVAL;
  while (ATOMIC_LOAD(&thread->is_running)) {
    int error = __futex_wait_cancellable(&thread->is_running, 1, deadline, WAIT_SHARED);
    if (error && error != EINTR) return error;
  }
  if (result) *result = thread->result;
  release_mapping(thread);
  return 0;
}

int pthread_join(pthread_t handle, void **result) {
  return pthread_timedjoin_np(handle, result, NULL);
}

int pthread_tryjoin_np(pthread_t handle, void **result) {
  return ATOMIC_LOAD(&((struct thread *)handle)->is_running) ? EBUSY : pthread_join(handle, result);
}

int pthread_detach(pthread_t handle) {
  return compare_and_swap(&((struct thread *)handle)->join_state, JOINABLE, DETACHED)
             ? 0
             : pthread_join(handle, NULL);
}

pthread_t pthread_self(void) {
  return (pthread_t)thread_self();
}

int pthread_equal(pthread_t left, pthread_t right) {
  return left == right;
}

int pthread_kill(pthread_t handle, int number) {
  struct thread *thread = (struct thread *)handle;
  return ATOMIC_LOAD(&thread->is_running) ? -KERNEL(tgkill, KERNEL(getpid), thread->id, number) : 0;
}

static void end_cancelled_thread(void) {
  pthread_exit(PTHREAD_CANCELED);
}

static void handle_cancel_signal(int number) {
  struct thread *self = thread_self();
  if (self->is_blocking || self->cancel_is_asynchronous) pthread_testcancel();
}

int pthread_cancel(pthread_t handle) {
  __process.end_cancelled_thread = end_cancelled_thread;
  __set_signal_action(
      SIGNAL_CANCEL,
      &(struct sigaction){.sa_handler = handle_cancel_signal, .sa_flags = SA_RESTART}, NULL);
  struct thread *thread = (struct thread *)handle;
  ATOMIC_STORE(&thread->is_cancelled, true);
  if (!ATOMIC_LOAD(&thread->cancel_is_disabled)) pthread_kill(handle, SIGNAL_CANCEL);
  return 0;
}

static int set_cancel_setting(volatile bool *setting, int value, int *previous) {
  if (value != 0 && value != 1) return EINVAL;
  bool replaced = ATOMIC_SWAP(setting, value);
  if (previous) *previous = replaced;
  if (thread_self()->cancel_is_asynchronous) pthread_testcancel();
  return 0;
}

int pthread_setcancelstate(int state, int *previous) {
  return set_cancel_setting(&thread_self()->cancel_is_disabled, state, previous);
}

int pthread_setcanceltype(int type, int *previous) {
  return set_cancel_setting(&thread_self()->cancel_is_asynchronous, type, previous);
}
