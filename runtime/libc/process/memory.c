/* Mapping and protecting memory. */
#include "internal/syscall.h"
#include <stdarg.h>
#include <sys/mman.h>
#include <unistd.h>

void *mmap(void *address, size_t size, int protection, int flags, int file, off_t offset) {
  return (void *)SYSCALL(mmap, address, size, protection, flags, file, offset);
}

void *mremap(void *address, size_t size, size_t new_size, int flags, ...) {
  va_list list;
  va_start(list, flags);
  void *new_address = flags & MREMAP_FIXED ? va_arg(list, void *) : NULL;
  va_end(list);
  return (void *)SYSCALL(mremap, address, size, new_size, flags, new_address);
}

int munmap(void *address, size_t size) {
  return SYSCALL(munmap, address, size);
}

int mprotect(void *address, size_t size, int protection) {
  return SYSCALL(mprotect, address, size, protection);
}

int msync(void *address, size_t size, int flags) {
  return BLOCKING_SYSCALL(msync, address, size, flags);
}

int madvise(void *address, size_t size, int advice) {
  return SYSCALL(madvise, address, size, advice);
}

/* POSIX's DONTNEED is only a hint, while Linux's discards the contents. */
int posix_madvise(void *address, size_t size, int advice) {
  return advice == POSIX_MADV_DONTNEED ? 0 : -KERNEL(madvise, address, size, advice);
}

int mincore(void *address, size_t size, unsigned char *residency) {
  return SYSCALL(mincore, address, size, residency);
}

int mlock(const void *address, size_t size) {
  return SYSCALL(mlock, address, size);
}

int munlock(const void *address, size_t size) {
  return SYSCALL(munlock, address, size);
}

int mlockall(int flags) {
  return SYSCALL(mlockall, flags);
}

int munlockall(void) {
  return SYSCALL(munlockall);
}

int memfd_create(const char *name, unsigned flags) {
  return SYSCALL(memfd_create, name, flags);
}

int brk(void *end) {
  return (uintptr_t)KERNEL(brk, end) < (uintptr_t)end ? FAIL(ENOMEM) : 0;
}

void *sbrk(intptr_t increment) {
  char *end = (char *)KERNEL(brk, 0);
  return increment == 0 || brk(end + increment) == 0 ? end : (void *)-1;
}
