/* The allocation functions that are written with the others, and so follow a replacement malloc. */
#include "internal/libc.h"
#include <errno.h>
#include <malloc.h>

void free_sized(void *pointer, size_t size) {
  (void)size;
  free(pointer);
}

void free_aligned_sized(void *pointer, size_t alignment, size_t size) {
  (void)alignment, (void)size;
  free(pointer);
}

void *reallocarray(void *pointer, size_t count, size_t element_size) {
  size_t size;
  if (__builtin_mul_overflow(count, element_size, &size)) return FAIL_NULL(ENOMEM);
  return realloc(pointer, size);
}

int posix_memalign(void **result, size_t alignment, size_t size) {
  if (alignment < sizeof(void *) || (alignment & (alignment - 1))) return EINVAL;
  int saved_errno = errno;
  void *block = aligned_alloc(alignment, size);
  errno = saved_errno;
  if (!block) return ENOMEM;
  *result = block;
  return 0;
}

void *memalign(size_t alignment, size_t size) {
  return aligned_alloc(MAX(alignment, 1), size);
}

void *valloc(size_t size) {
  return memalign(__process.page_size, size);
}

void *pvalloc(size_t size) {
  return size > PTRDIFF_MAX ? FAIL_NULL(ENOMEM) : valloc(align_up(size, __process.page_size));
}
