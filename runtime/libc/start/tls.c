/* Static thread-local storage, and the first thread's record.
 *
 * Each thread has one area. The modules' blocks lie below the thread pointer on x86-64, and above
 * it elsewhere. The executable's is nearest, at the offset that the linker assumed. */
#include "internal/start.h"
#include "internal/syscall.h"
#include "internal/thread.h"
#include <string.h>
#include <sys/mman.h>

struct tls_layout __tls_layout;
int __thread_list_lock;

void __tls_add_module(struct tls_module *module) {
  size_t alignment = MAX(module->alignment, 1);
  /* The block must be as far from a multiple of its alignment as the image is. */
  size_t misalignment = (uintptr_t)module->image & (alignment - 1);
#if CPU_TLS_IS_BELOW
  __tls_layout.used =
      align_up(__tls_layout.used + module->size + misalignment, alignment) - misalignment;
  module->offset = -(ptrdiff_t)__tls_layout.used;
#else
  size_t start = MAX(__tls_layout.used, CPU_TLS_GAP);
  module->offset = start + ((misalignment - start) & (alignment - 1));
  __tls_layout.used = module->offset + module->size;
#endif
  __tls_layout.capacity = MAX(__tls_layout.capacity, __tls_layout.used);
  __tls_layout.alignment = MAX(__tls_layout.alignment, alignment);
  module->next = __tls_layout.modules;
  __tls_layout.modules = module;
}

void __tls_copy_image(struct thread *thread, const struct tls_module *module) {
  memcpy(thread_pointer_of(thread) + module->offset, module->image, module->image_size);
}

static size_t pointer_alignment(void) {
  return MAX(__tls_layout.alignment, 64);
}

size_t __thread_area_size(void) {
  return __tls_layout.capacity + pointer_alignment() + sizeof(struct thread);
}

/* The room that is kept for libraries not yet loaded has never been touched. */
void __thread_area_clear(char *area) {
  size_t untouched = __tls_layout.capacity - __tls_layout.used;
  memset(area + (CPU_TLS_IS_BELOW ? untouched : 0), 0, __thread_area_size() - untouched);
}

struct thread *__thread_area_initialize(char *area) {
  size_t below = CPU_TLS_IS_BELOW ? __tls_layout.capacity : sizeof(struct thread);
  uintptr_t pointer = align_up((uintptr_t)area + below, pointer_alignment());
  struct thread *thread = (struct thread *)pointer - !CPU_TLS_IS_BELOW;
  thread->self = thread->previous = thread->next = thread;
  thread->stack_canary = __stack_chk_guard;
  thread->is_running = 1;
  for (struct tls_module *module = __tls_layout.modules; module; module = module->next) {
    __tls_copy_image(thread, module);
  }
  return thread;
}

void __thread_initialize_main(void) {
  static char small_area[1024];
  char *area = small_area;
  size_t size = __thread_area_size();
  if (size > sizeof small_area) {
    area = (char *)KERNEL(mmap, 0, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1);
    if (is_kernel_error((long)area)) __die("no memory for thread-local storage");
  }
  struct thread *thread = __thread_area_initialize(area);
  __cpu_set_thread_pointer(thread_pointer_of(thread));
  thread->id = KERNEL(set_tid_address, &thread->is_running);
}
