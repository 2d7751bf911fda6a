/* malloc and its family, in place of the C library's. A freed block waits in a quarantine before
 * its slot is used again, so that a stale pointer finds it forbidden. */
#include "objects.h"
#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#define REPLACEABLE PUBLIC __attribute__((weak))

enum {
  QUARANTINE_BYTES = 8 << 20,
  LARGEST_GAP = 2048,
  /* A slot of this size gives its pages back as it leaves the quarantine. */
  PURGED_SIZE = 4 << 20,
  LARGEST_ALIGNMENT = 1 << 30,
};

#define LARGEST_BLOCK ((size_t)MIN((uint64_t)PTRDIFF_MAX, UINT64_C(1) << 36))

static struct bin {
  struct block *free;
  struct supply supply;
} bins[SIZE_CLASSES];

static struct {
  struct block *oldest, *newest;
  size_t bytes;
} quarantine;

static int lock;
THREAD_LOCAL int __leaks_excused;

/* The bundled C library has the first, and glibc the second. */
#pragma weak __process
extern PUBLIC __attribute__((weak)) char __libc_single_threaded;

static inline bool is_only_thread(void) {
  if (&__process) return !__process.is_threaded;
  return &__libc_single_threaded && __libc_single_threaded;
}

void __heap_lock(void) {
  if (is_only_thread()) return;
  while (__atomic_exchange_n(&lock, 1, __ATOMIC_ACQUIRE)) KERNEL(sched_yield);
}

void __heap_unlock(void) {
  __atomic_store_n(&lock, 0, __ATOMIC_RELEASE);
}

/* Only what checked code asks for starts uninitialised: other code would not mark its writes. */
static void prepare(void *start, size_t size) {
  const struct site *call = current_call();
  if (call && call->flags & SITE_GETS_UNINITIALISED)
    make_uninitialised(start, size);
  else
    mark(start, size, INITIALISED);
}

/* Its bytes are still forbidden. */
static struct block *take_block(size_t size, size_t alignment) {
  count_thread();
  if (size > LARGEST_BLOCK || alignment > LARGEST_ALIGNMENT) return FAIL_NULL(ENOMEM);
  size_t gap = MIN(size / 16, LARGEST_GAP) + alignment - SLOT_ALIGNMENT;
  unsigned class = size_class(sizeof(struct block) + MAX(size, 1) + gap);
  struct bin *bin = &bins[class];
  __heap_lock();
  struct block *block = bin->free;
  if (block)
    bin->free = block->next;
  else
    block = __arena_take(&bin->supply, HEAP_SPAN, class);
  if (block) {
    block->size = size;
    block->allocation_trace = __trace_record();
    block->offset = align_up((uintptr_t)(block + 1), alignment) - (uintptr_t)block;
    block->life = LIVE;
    block->class = class;
    block->is_excused = __leaks_excused > 0;
  }
  __heap_unlock();
  return block ? block : FAIL_NULL(ENOMEM);
}

static void *allocate(size_t size, size_t alignment) {
  struct block *block = take_block(size, MAX(alignment, SLOT_ALIGNMENT));
  if (!block) return NULL;
  prepare(bytes_of(block), size);
  return bytes_of(block);
}

static NOINLINE _Noreturn void report_release(void *pointer, const struct block *block) {
  if (is_near(pointer, POISON_ADDRESS)) __checked_uninitialised(NULL);
  if (block && block->life == ENDED)
    __report_begin("double free: of %p", pointer);
  else
    __report_begin("invalid free: %p is not a block from malloc", pointer);
  __report_stack(NULL);
  __report_object(pointer);
  __report_end();
}

static inline struct block *block_to_release(void *pointer) {
  struct slot slot = __arena_find(pointer);
  struct block *block = (struct block *)slot.start;
  if (slot.kind != HEAP_SPAN || bytes_of(block) != pointer) report_release(pointer, NULL);
  if (block->life != LIVE) report_release(pointer, block);
  return block;
}

/* Clears a range, and gives its whole pages back. */
static void purge(char *start, size_t size) {
  char *first = (char *)align_up((uintptr_t)start, UNIT_SIZE);
  char *last = (char *)((uintptr_t)(start + size) & -UNIT_SIZE);
  if (KERNEL(madvise, first, last - first, MADV_DONTNEED) != 0) memset(first, 0, last - first);
  memset(start, 0, first - start);
  memset(last, 0, start + size - last);
}

/* The newest block stays, however large it is. */
static inline void shorten_quarantine(size_t newest_size) {
  while (quarantine.bytes - newest_size > QUARANTINE_BYTES) {
    struct block *block = quarantine.oldest;
    quarantine.oldest = block->next;
    __builtin_prefetch(block->next);
    quarantine.bytes -= class_size(block->class);
    if (block->size >= PURGED_SIZE) purge(bytes_of(block), block->size);
    block->next = bins[block->class].free;
    bins[block->class].free = block;
    __builtin_prefetch(shadow_of(bytes_of(block)));
  }
}

static void release(struct block *block) {
  mark(bytes_of(block), block->size, FORBIDDEN);
  __heap_lock();
  if (block->life != LIVE) report_release(bytes_of(block), block);
  block->life = ENDED;
  block->release_trace = __trace_record();
  block->next = NULL;
  *(quarantine.newest ? &quarantine.newest->next : &quarantine.oldest) = block;
  quarantine.newest = block;
  quarantine.bytes += class_size(block->class);
  shorten_quarantine(class_size(block->class));
  __heap_unlock();
}

REPLACEABLE void *malloc(size_t size) {
  return allocate(size, SLOT_ALIGNMENT);
}

REPLACEABLE void free(void *pointer) {
  if (pointer) release(block_to_release(pointer));
}

REPLACEABLE void *calloc(size_t count, size_t element_size) {
  size_t size;
  if (__builtin_mul_overflow(count, element_size, &size)) return FAIL_NULL(ENOMEM);
  struct block *block = take_block(size, SLOT_ALIGNMENT);
  if (!block) return NULL;
  mark(bytes_of(block), size, INITIALISED);
  if (size < PURGED_SIZE) return memset(bytes_of(block), 0, size);
  purge(bytes_of(block), size);
  return bytes_of(block);
}

/* A block always moves, so that a pointer that counts on its staying is caught. */
REPLACEABLE void *realloc(void *pointer, size_t size) {
  if (!pointer) return allocate(size, SLOT_ALIGNMENT);
  struct block *old = block_to_release(pointer);
  char *bytes = NULL;
  if (size > 0) {
    struct block *block = take_block(size, SLOT_ALIGNMENT);
    if (!block) return NULL;
    size_t kept = MIN(size, old->size);
    bytes = memcpy(bytes_of(block), pointer, kept);
    __shadow_move(bytes, pointer, kept);
    prepare(bytes + kept, size - kept);
  }
  release(old);
  return bytes;
}

REPLACEABLE void *aligned_alloc(size_t alignment, size_t size) {
  if (alignment == 0 || alignment & (alignment - 1)) return FAIL_NULL(EINVAL);
  return allocate(size, alignment);
}

REPLACEABLE size_t malloc_usable_size(void *pointer) {
  return pointer ? block_to_release(pointer)->size : 0;
}

/* The system's C library would take the rest from its own heap. */

REPLACEABLE void *memalign(size_t alignment, size_t size) {
  return aligned_alloc(MAX(alignment, 1), size);
}

REPLACEABLE int posix_memalign(void **result, size_t alignment, size_t size) {
  if (alignment < sizeof(void *) || alignment & (alignment - 1)) return EINVAL;
  void *bytes = aligned_alloc(alignment, size);
  if (bytes) *result = bytes;
  return bytes ? 0 : ENOMEM;
}

REPLACEABLE void *valloc(size_t size) {
  return aligned_alloc(getpagesize(), size);
}

REPLACEABLE void *pvalloc(size_t size) {
  return valloc(size > LARGEST_BLOCK ? size : align_up(size, getpagesize()));
}
