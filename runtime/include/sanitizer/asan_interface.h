/* Lets a program's own allocator say which of its bytes may be accessed. See docs/reference/checked.md. */
#ifndef SANITIZER_ASAN_INTERFACE_H
#define SANITIZER_ASAN_INTERFACE_H

#include <stddef.h>

void __asan_poison_memory_region(const volatile void *, size_t);
void __asan_unpoison_memory_region(const volatile void *, size_t);
int __asan_address_is_poisoned(const volatile void *);
void *__asan_region_is_poisoned(void *, size_t);

#ifdef __SANITIZE_ADDRESS__
#define ASAN_POISON_MEMORY_REGION(start, size) __asan_poison_memory_region(start, size)
#define ASAN_UNPOISON_MEMORY_REGION(start, size) __asan_unpoison_memory_region(start, size)
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)(start), (void)(size))
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)(start), (void)(size))
#endif

#endif
