/* Aligned allocation, as the SSE headers have always offered it. */
#ifndef _MM_MALLOC_H_INCLUDED
#define _MM_MALLOC_H_INCLUDED

#include <stdlib.h>

extern int posix_memalign(void **, size_t, size_t);

static __inline__ void *_mm_malloc(size_t __size, size_t __alignment) {
  void *__memory;
  if (__alignment < sizeof(void *)) __alignment = sizeof(void *);
  return posix_memalign(&__memory, __alignment, __size) == 0 ? __memory : NULL;
}

static __inline__ void _mm_free(void *__memory) { free(__memory); }

#endif
