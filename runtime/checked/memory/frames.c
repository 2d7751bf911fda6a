/* The variables that must live in memory are kept off the machine's stack, in frames from the
 * arena. A frame that has ended rests for a while, so that a pointer into it finds it forbidden. */
#include "objects.h"

enum { RESTING_BYTES = 4 << 10, LARGEST_FRAME = 1 << 30 };

/* One thread's frames. */
struct pool {
  /* A signal handler that interrupts an update takes the nested pool. */
  volatile bool is_busy;
  bool is_taken;
  struct pool *nested, *next;
  /* The frames that are live, by `older` and `newer`. */
  struct frame *newest;

  struct queue {
    /* The frames that have ended, by `newer`. */
    struct frame *first, *last;
    size_t bytes;
    struct supply supply;
  } queues[SIZE_CLASSES];
};

static struct pool *all_pools;
static THREAD_LOCAL struct pool *own_pool;
/* Once a program has several stacks in a thread, a newer frame may outlive an older one. */
static bool switches_stacks;

PUBLIC void __checked_switches_stacks(void) {
  switches_stacks = true;
}

static NOINLINE struct pool *take_pool(void) {
  count_thread();
  struct pool *pool = __atomic_load_n(&all_pools, __ATOMIC_ACQUIRE);
  for (; pool; pool = pool->next) {
    if (!__atomic_exchange_n(&pool->is_taken, true, __ATOMIC_ACQUIRE)) return pool;
  }
  if (!(pool = __arena_allocate(sizeof *pool))) GIVE_UP("there is no memory for a thread's frames");
  pool->is_taken = true;
  while (!__atomic_compare_exchange_n(&all_pools, &pool->next, pool, true, __ATOMIC_RELEASE,
                                      __ATOMIC_RELAXED))
    continue;
  return pool;
}

static inline void set_busy(struct pool *pool, bool is_busy) {
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  pool->is_busy = is_busy;
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
}

static inline struct pool *hold_pool(void) {
  struct pool **link = &own_pool;
  while (UNLIKELY(*link && (*link)->is_busy)) link = &(*link)->nested;
  if (UNLIKELY(!*link)) *link = take_pool();
  set_busy(*link, true);
  return *link;
}

static inline struct frame *frame_of(char *bytes) {
  return (struct frame *)(bytes - ((uint32_t *)bytes)[-1]);
}

static inline void retire(struct frame *frame) {
  enum { SHORT = 64 };

  uint8_t *shadow = shadow_of((char *)frame + frame->offset);
  /* Only the next slot's header lies so close beyond it, and that is forbidden anyway. */
  if (frame->size <= SHORT)
    memset(shadow, FORBIDDEN, SHORT);
  else
    memset(shadow, FORBIDDEN, frame->size);
  frame->life = ENDED;
  frame->newer = NULL;
  struct queue *queue = &frame->pool->queues[frame->class];
  *(queue->first ? &queue->last->newer : &queue->first) = frame;
  queue->last = frame;
  queue->bytes += sizeof *frame + frame->size;
}

static NOINLINE void end_allocations(struct frame *owner, const struct frame *kept) {
  while (owner->allocation && owner->allocation != kept) {
    struct frame *allocation = owner->allocation;
    owner->allocation = allocation->older;
    retire(allocation);
  }
}

static inline void end_frame(struct frame *frame) {
  if (UNLIKELY(frame->allocation)) end_allocations(frame, NULL);
  if (frame->older) frame->older->newer = frame->newer;
  *(frame->newer ? &frame->newer->older : &frame->pool->newest) = frame->older;
  retire(frame);
}

static NOINLINE struct frame *new_frame(struct pool *pool, unsigned class, uintptr_t position) {
  struct queue *queue = &pool->queues[class];
  struct frame *frame = __arena_take(&queue->supply, FRAME_SPAN, class);
  if (frame) return frame;
  /* A longjmp to unchecked code leaves frames behind, which are deeper than any live one. */
  for (struct frame *live = pool->newest, *older; live && !switches_stacks; live = older) {
    older = live->older;
    if (live->stack_position <= position) end_frame(live);
  }
  if (!queue->first) REPORT(NULL, "stack overflow");
  return NULL;
}

static inline __attribute__((always_inline)) struct frame *
take_frame(struct pool *pool, size_t size, size_t alignment) {
  unsigned class = size_class(sizeof(struct frame) + size + alignment - SLOT_ALIGNMENT);
  struct queue *queue = &pool->queues[class];
  uintptr_t position = (uintptr_t)&position;
  bool has_rested = queue->bytes >= RESTING_BYTES && queue->first != queue->last;
  struct frame *frame = has_rested ? NULL : new_frame(pool, class, position);
  if (!frame) {
    frame = queue->first;
    queue->first = frame->newer;
    __builtin_prefetch(frame->newer);
    queue->bytes -= sizeof *frame + frame->size;
  }
  char *bytes = (char *)align_up((uintptr_t)(frame + 1), alignment);
  frame->offset = ((uint32_t *)bytes)[-1] = bytes - (char *)frame;
  frame->pool = pool;
  frame->stack_position = position;
  frame->size = size;
  frame->life = LIVE;
  frame->class = class;
  return frame;
}

/* All of the frame is still forbidden; the function opens each variable itself. */
PUBLIC void *__checked_enter(const struct layout *layout) {
  struct pool *pool = hold_pool();
  struct frame *frame = take_frame(pool, layout->size, layout->alignment);
  frame->layout = layout;
  frame->is_allocation = false;
  frame->newer = NULL;
  frame->older = pool->newest;
  if (pool->newest) pool->newest->newer = frame;
  pool->newest = frame;
  set_busy(pool, false);
  return (char *)frame + frame->offset;
}

PUBLIC void __checked_leave(char *bytes) {
  struct frame *frame = frame_of(bytes);
  struct pool *pool = frame->pool;
  set_busy(pool, true);
  end_frame(frame);
  set_busy(pool, false);
}

/* After a return from setjmp, every frame that was made since has ended. */
PUBLIC void __checked_land(char *bytes) {
  struct frame *frame = frame_of(bytes);
  set_busy(frame->pool, true);
  while (frame->newer && !switches_stacks) end_frame(frame->newer);
  set_busy(frame->pool, false);
}

PUBLIC void *__checked_allocate(char *owner_bytes, size_t size, size_t alignment,
                                const struct site *site) {
  if (size > LARGEST_FRAME) REPORT(site, "stack overflow: allocation of %B", size);
  struct frame *owner = frame_of(owner_bytes);
  set_busy(owner->pool, true);
  struct frame *frame =
      take_frame(owner->pool, size + ALLOCATION_GAP, MAX(alignment, SLOT_ALIGNMENT));
  frame->allocation_site = site;
  frame->is_allocation = true;
  frame->older = owner->allocation;
  owner->allocation = frame;
  set_busy(owner->pool, false);
  char *bytes = (char *)frame + frame->offset;
  if (site->flags & SITE_GETS_UNINITIALISED)
    make_uninitialised(bytes, size);
  else
    mark(bytes, size, INITIALISED);
  return bytes;
}

PUBLIC void *__checked_save(char *owner_bytes) {
  return frame_of(owner_bytes)->allocation;
}

PUBLIC void __checked_restore(char *owner_bytes, void *saved) {
  struct frame *owner = frame_of(owner_bytes);
  set_busy(owner->pool, true);
  end_allocations(owner, saved);
  set_busy(owner->pool, false);
}

void __frames_end_thread(void) {
  struct pool *pool = own_pool;
  own_pool = NULL;
  if (!pool || pool->is_busy || (pool->newest && switches_stacks)) return;
  while (pool->newest) end_frame(pool->newest);
  __atomic_store_n(&pool->is_taken, false, __ATOMIC_RELEASE);
}
